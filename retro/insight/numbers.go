package insight

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"harness/retro/session"
)

// bytesPerToken estimates the tokens of a tool's output, which no host records.
const bytesPerToken = 4

// What a token costs beside one of plain input, by the usual ratios of list prices.
const (
	outputWeight     = 5
	cacheWriteWeight = 1.25
	cacheReadWeight  = 0.1
)

// Weigh turns usage into input-equivalent tokens, so that cheap cache reads do not drown the rest.
func Weigh(t session.Tokens) int64 {
	return t.Input + int64(outputWeight*float64(t.Output)+cacheWriteWeight*float64(t.CacheWrite)+cacheReadWeight*float64(t.CacheRead))
}

// Amount writes a large number briefly, such as 12k or 3.4M.
func Amount(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1fB", float64(n)/1e9)
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

// Percent writes a share, and does not round a small one to nothing.
func Percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func share[N int | int64](part, whole N) float64 { return float64(part) / float64(max(whole, 1)) }

func count[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// Commonest lists the keys from the highest count down.
func Commonest[K ~string, N int | int64](counts map[K]N) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func addNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Cite writes a list of turns, such as "turns 2, 5".
func Cite(turns ...int) string {
	const most = 6
	cited := strings.ReplaceAll(strings.Trim(fmt.Sprint(first(turns, most)), "[]"), " ", ", ")
	switch {
	case len(turns) == 1:
		return "turn " + cited
	case len(turns) > most:
		cited += fmt.Sprintf(" and %d more", len(turns)-most)
	}
	return "turns " + cited
}

func code(names ...string) string { return "`" + strings.Join(names, "`, `") + "`" }

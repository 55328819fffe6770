package insight

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"harness/retro"
	"harness/retro/session"
)

// WasteKind is a way of spending tokens for nothing.
type WasteKind string

// The kinds of waste.
const (
	WholeFile    WasteKind = "whole-file read"
	ReRead       WasteKind = "re-read"
	HugeLog      WasteKind = "huge log"
	Unbatched    WasteKind = "unbatched commands"
	RetryLoop    WasteKind = "retry loop"
	CacheBreak   WasteKind = "cache break"
	TrivialAgent WasteKind = "trivial subagent"
	Redone       WasteKind = "work redone"
)

// The thresholds lie well past ordinary practice, since a false finding costs more than a missed one.
const (
	largeFile   = 30_000
	notableFile = 4_000
	largeLog    = 12_000
	longRun     = 3
	retries     = 3
	lostPrefix  = 20_000
	cacheLife   = 5 * time.Minute
	trivialWork = 2
)

// The subjects of a cache break.
const (
	afterPause = "after a pause"
	midWork    = "with no pause"
)

// Waste is one moment of waste, or the sum of several that have the same kind and subject.
type Waste struct {
	Kind WasteKind `json:"kind"`
	// Subject is the file, the command or the circumstance.
	Subject string `json:"subject,omitempty"`
	Turns   []int  `json:"turns"`
	// Count is of reads, runs, responses or files, by the kind; Bytes is their output.
	Count int `json:"count"`
	Bytes int `json:"bytes,omitzero"`
	// Cost is in input-equivalent tokens.
	Cost int64 `json:"cost"`
}

// Fact says what the record shows.
func (w Waste) Fact() string {
	size := fmt.Sprintf("%d KB", (w.Bytes+500)/1000)
	switch w.Kind {
	case WholeFile:
		return fmt.Sprintf("%s of %s (%s), which was neither edited nor asked for", retro.Count(w.Count, "whole read"), code(w.Subject), size)
	case ReRead:
		return fmt.Sprintf("%s of %s (%s) with no change or compaction since the last", retro.Count(w.Count, "more whole read"), code(w.Subject), size)
	case HugeLog:
		return fmt.Sprintf("%s of %s printed %s", retro.Count(w.Count, "run"), code(w.Subject), size)
	case Unbatched:
		return fmt.Sprintf("%d look-ups at the state of git took a response each", w.Count)
	case RetryLoop:
		return fmt.Sprintf("the same %s command failed %d times with no edit in between", code(w.Subject), w.Count)
	case CacheBreak:
		return fmt.Sprintf("%s paid for the cached context again, %s", retro.Count(w.Count, "response"), w.Subject)
	case TrivialAgent:
		return fmt.Sprintf("%s did nothing but one or two searches", retro.Count(w.Count, "subagent"))
	}
	return fmt.Sprintf("%s edited again after a message that reads as a constraint", retro.Count(w.Count, "file"))
}

// Fix says what would have saved the cost.
func (w Waste) Fix() string {
	switch w.Kind {
	case WholeFile:
		return "Search the file, or read a range of it."
	case ReRead:
		return "Use the copy that is in the context, or read only the lines in question."
	case HugeLog:
		return "Use the command's quiet mode, or keep the end of its output."
	case Unbatched:
		return "Ask for status, diff and log in one command."
	case RetryLoop:
		return "After a second failure, change something or ask."
	case TrivialAgent:
		return "Search directly; a subagent pays for a context of its own."
	case Redone:
		return "Write the constraint down where the agent reads it first; `harness retro` proposes that."
	}
	if w.Subject == afterPause {
		return "Compact before a break, or start a new session after one."
	}
	return "The record does not say why. A change of model, mode or tools does this, so make those early."
}

// sumWaste adds up the moments that share a kind and subject, the costliest first.
func sumWaste(moments []Waste) []Waste {
	var sums []Waste
	for _, moment := range moments {
		at := slices.IndexFunc(sums, func(w Waste) bool { return w.Kind == moment.Kind && w.Subject == moment.Subject })
		if at < 0 {
			at, sums = len(sums), append(sums, Waste{Kind: moment.Kind, Subject: moment.Subject})
		}
		sums[at].add(moment)
	}
	slices.SortStableFunc(sums, func(a, b Waste) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), b.Bytes-a.Bytes) })
	return sums
}

func (w *Waste) add(moment Waste) {
	w.Turns = addNew(w.Turns, moment.Turns...)
	w.Count, w.Bytes, w.Cost = w.Count+moment.Count, w.Bytes+moment.Bytes, w.Cost+moment.Cost
}

func (e *Episode) waste(w Waste) {
	w.Turns = []int{e.Turn}
	e.Waste = append(e.Waste, w)
}

// findWaste notes each moment of waste in its episode.
func (r *Record) findWaste() {
	calls := r.ownCalls()
	r.findLargeOutput(calls)
	r.findUnbatched(calls)
	r.findRetries(calls)
	r.findRedone(calls)
	r.findCacheBreaks()
	r.findTrivialAgents()
}

func (r *Record) findLargeOutput(calls []*call) {
	wanted := map[Term]bool{}
	for _, c := range r.calls {
		for _, name := range c.changed() {
			wanted[nameOf(name)] = true
		}
	}
	for _, episode := range r.episodes {
		for _, name := range episode.Names {
			wanted[name] = true
		}
	}
	lastRead := map[string]*call{}
	for _, c := range calls {
		for _, name := range c.changed() {
			delete(lastRead, name)
		}
		if c.roles.has(tests|checks) && c.bytes >= largeLog && len(c.steps) == 1 {
			r.wasteOutput(c, HugeLog, c.steps[0])
		}
		if c.verb != session.Read || c.ranged || len(c.paths) != 1 || c.outcome != session.Succeeded {
			continue
		}
		name := c.paths[0]
		if last := lastRead[name]; last != nil && last.context == c.context && last.bytes == c.bytes && c.bytes >= notableFile {
			r.wasteOutput(c, ReRead, name)
		} else if c.bytes >= largeFile && isCode(name) && !isOutside(name) && !wanted[nameOf(name)] {
			r.wasteOutput(c, WholeFile, name)
		}
		lastRead[name] = c
	}
}

// wasteOutput charges a call's output once as written to the cache, and once as read for each response that carried it.
func (r *Record) wasteOutput(c *call, kind WasteKind, subject string) {
	end, _ := slices.BinarySearchFunc(r.responses, c.context+1, func(later response, context int) int { return later.context - context })
	tokens, carried := int64(c.bytes/bytesPerToken), int64(max(0, end-c.response-2))
	if isOutside(subject) {
		subject = path.Base(subject)
	}
	c.episode.waste(Waste{Kind: kind, Subject: subject, Count: 1, Bytes: c.bytes, Cost: Weigh(session.Tokens{CacheWrite: tokens, CacheRead: tokens * carried})})
}

// findUnbatched looks only at git's own views. Reads and searches in a row usually depend on each other.
func (r *Record) findUnbatched(calls []*call) {
	var run []*call
	end := func() {
		if len(run) >= longRun {
			run[0].episode.waste(Waste{Kind: Unbatched, Count: len(run), Cost: r.costOfResponses(run[1:])})
		}
		run = nil
	}
	for i, c := range calls {
		alone := (i == 0 || calls[i-1].response != c.response) && (i == len(calls)-1 || calls[i+1].response != c.response)
		if len(run) > 0 && run[0].episode != c.episode {
			end()
		}
		if alone && c.surveys && c.outcome == session.Succeeded {
			run = append(run, c)
		} else {
			end()
		}
	}
	end()
}

// costOfResponses is the price of reading the context once more for each of the calls.
func (r *Record) costOfResponses(calls []*call) int64 {
	var cost int64
	for _, c := range calls {
		if c.response < len(r.responses) {
			cost += Weigh(session.Tokens{CacheRead: r.responses[c.response].size()})
		}
	}
	return cost
}

func (r response) size() int64 { return r.Input + r.CacheRead + r.CacheWrite }

func (r *Record) findRetries(calls []*call) {
	var run []*call
	end := func() {
		if len(run) >= retries {
			run[0].episode.waste(Waste{Kind: RetryLoop, Subject: run[0].steps[0], Count: len(run), Cost: r.costOfResponses(run[1:])})
		}
		run = nil
	}
	for _, c := range calls {
		if c.verb == session.Read || c.verb == session.Search || c.roles == looks && len(c.paths) == 0 {
			continue
		}
		if len(run) > 0 && (run[0].command != c.command || run[0].episode != c.episode || c.outcome != session.Failed) {
			end()
		}
		if c.outcome == session.Failed && len(c.steps) > 0 {
			run = append(run, c)
		}
	}
	end()
}

// findRedone charges an episode that answers a constraint by going back over the files of the one before. One
// that does more than that one did has gone on to new work.
func (r *Record) findRedone(calls []*call) {
	edited := map[*Episode][]string{}
	for _, c := range calls {
		edited[c.episode] = addNew(edited[c.episode], c.changed()...)
	}
	for i, episode := range r.episodes {
		if !episode.statesRule {
			continue
		}
		files := edited[episode]
		again := count(files, func(name string) bool { return slices.Contains(edited[r.episodes[i-1]], name) })
		if again > 0 && again == len(files) && episode.Via != session.MidTurn && episode.Calls <= r.episodes[i-1].Calls {
			episode.waste(Waste{Kind: Redone, Count: again, Cost: Weigh(episode.Usage)})
		}
	}
}

func (r *Record) findCacheBreaks() {
	for i := 1; i < len(r.responses); i++ {
		before, now := r.responses[i-1], r.responses[i]
		lost := before.CacheRead + before.CacheWrite - now.CacheRead
		// A context that shrank was compacted or cleared, whether or not the host says so.
		if lost < lostPrefix || 2*lost < before.size() || now.size() < before.size() {
			continue
		}
		subject := midWork
		if now.time.Sub(before.time) > cacheLife {
			subject = afterPause
		} else if now.CacheWrite == 0 {
			continue // a provider that caches unasked also misses for no reason
		}
		paid := session.Tokens{CacheWrite: min(lost, now.CacheWrite), Input: max(0, lost-now.CacheWrite)}
		now.episode.waste(Waste{Kind: CacheBreak, Subject: subject, Count: 1, Cost: Weigh(paid) - Weigh(session.Tokens{CacheRead: lost})})
	}
}

func (r *Record) findTrivialAgents() {
	for _, name := range slices.Sorted(maps.Keys(r.agents)) {
		a := r.agents[name]
		searches := count(a.calls, func(c *call) bool { return c.verb == session.Search && c.outcome == session.Succeeded })
		if searches > 0 && searches == len(a.calls) && searches <= trivialWork {
			a.episode.waste(Waste{Kind: TrivialAgent, Count: 1, Cost: Weigh(a.usage)})
		}
	}
}

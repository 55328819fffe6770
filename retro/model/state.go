package model

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/ledger"
)

// cacheLifetime is how long an answer, which holds quotes, stays on disk.
const cacheLifetime = 30 * 24 * time.Hour

// ErrDailyCap means that background work has used up its calls.
var ErrDailyCap = errors.New("the daily cap on background model calls is reached (model.daily_calls)")

// IsCached reports whether asking would cost nothing.
func (c *Client) IsCached(prompt string) bool { return c.cached(prompt) != nil }

func (c *Client) cacheFile(prompt string) string {
	key := sha256.Sum256([]byte(c.identity() + "\n" + prompt))
	return filepath.Join(string(c.Ledger), "model-cache", fmt.Sprintf("%x.json", key[:16]))
}

// cached returns nil for an answer that is missing or unreadable, since it can be asked for again.
func (c *Client) cached(prompt string) []byte {
	answer, err := ledger.ReadFile[jsontext.Value](c.cacheFile(prompt))
	if err != nil {
		return nil
	}
	return answer
}

// store caches an answer, and deletes those that have expired.
func (c *Client) store(prompt string, answer jsontext.Value) error {
	file := c.cacheFile(prompt)
	dir := filepath.Dir(file)
	entries, _ := os.ReadDir(dir) // the first answer makes the folder
	var err error
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > cacheLifetime {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return errors.Join(err, ledger.WriteFile(file, answer))
}

// countCall records a background call before it is made, so that one which fails or is killed counts too.
func (c *Client) countCall(now time.Time) error {
	calls := ledger.OpenLog[time.Time](c.Ledger, "model-calls")
	made := 0
	err := calls.Trim(func(times []time.Time) []time.Time {
		times = slices.DeleteFunc(times, func(t time.Time) bool { return now.Sub(t) >= 24*time.Hour })
		made = len(times)
		return times
	})
	if err != nil {
		return fmt.Errorf("count background model calls: %w", err)
	}
	if made >= c.DailyCalls {
		return ErrDailyCap
	}
	return calls.Append(now)
}

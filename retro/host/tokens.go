package host

import "harness/retro/session"

// SplitInput converts the counters of a host whose input includes the cached tokens.
func SplitInput(input, output, cacheRead, cacheWrite int64) session.Tokens {
	return session.Tokens{Input: max(0, input-cacheRead-cacheWrite), Output: output, CacheRead: cacheRead, CacheWrite: cacheWrite}
}

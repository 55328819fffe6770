package retro

import "sync"

// Memo returns a function that computes each text's result once, and is safe for concurrent use. It forgets nothing,
// so it is for texts that the process holds anyway.
func Memo[R any](compute func(string) R) func(string) R {
	var known sync.Map
	return func(text string) R {
		result, ok := known.Load(text)
		if !ok {
			result, _ = known.LoadOrStore(text, compute(text))
		}
		return result.(R)
	}
}

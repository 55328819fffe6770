package retro

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// OnAllCores calls do for each item, and returns the results and failures in the items' order.
func OnAllCores[T, R any](items []T, do func(T) (R, error)) ([]R, []error) {
	results, failures := make([]R, len(items)), make([]error, len(items))
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
				results[i], failures[i] = do(items[i])
			}
		})
	}
	workers.Wait()
	return results, failures
}

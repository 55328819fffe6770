package process

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// pending is what an interrupt has to undo, oldest first.
var pending struct {
	sync.Mutex
	watch sync.Once
	undos []*func()
}

// undoOnInterrupt calls do, and arranges for undo to be called if a signal ends harness before release is.
func undoOnInterrupt(do func() error, undo func()) (release func(), err error) {
	pending.watch.Do(watchSignals)
	pending.Lock()
	defer pending.Unlock()
	if err := do(); err != nil {
		return nil, err
	}
	pending.undos = append(pending.undos, &undo)
	return func() {
		pending.Lock()
		defer pending.Unlock()
		pending.undos = slices.DeleteFunc(pending.undos, func(other *func()) bool { return other == &undo })
	}, nil
}

// watchSignals exits rather than cancelling a context: stored state survives a kill at any point, whereas a
// workflow would take the stopped program for a failed one, and go on with its fallback.
func watchSignals() {
	signals := make(chan os.Signal, 1)
	for _, kind := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(kind) { // as under nohup
			signal.Notify(signals, kind)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		pending.Lock() // for good, so that whoever waited for a program gets no further
		for _, undo := range slices.Backward(pending.undos) {
			(*undo)()
		}
		os.Exit(128 + int(number))
	}()
}

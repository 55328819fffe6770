package state

import (
	"os"

	"github.com/gofrs/flock"
)

// TryLock takes the named lock if it is free.
func (d Dir) TryLock(name string) (unlock func(), free bool, err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, false, err
	}
	lock := flock.New(d.Path(name) + ".lock")
	free, err = lock.TryLock()
	return func() { _ = lock.Close() }, free, err
}

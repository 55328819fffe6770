// Package state stores a clone's local state, under harness/ in the git common directory.
package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"harness/retro/ledger"
)

// Dir is the state folder, which all worktrees of a clone share.
type Dir string

// In returns the state folder of a git common directory.
func In(commonDir string) Dir { return Dir(filepath.Join(commonDir, "harness")) }

// Path joins a slash-separated name to the folder.
func (d Dir) Path(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// Ledger returns the clone's logs.
func (d Dir) Ledger() ledger.Ledger { return ledger.Ledger(d) }

// Load reads a document, or returns the zero value if it was never saved.
func Load[T any](d Dir, name string) (T, error) { return ledger.ReadFile[T](d.Path(name)) }

// IsDamaged reports whether Load failed on a document that no harness can read.
func IsDamaged(err error) bool {
	return err != nil && !errors.Is(err, ledger.ErrNewerFormat) && !errors.As(err, new(*fs.PathError))
}

// Save replaces a document whole.
func Save[T any](d Dir, name string, value T) error { return ledger.WriteFile(d.Path(name), value) }

// CheckWritable finds out before any work is done whether it could be saved.
func (d Dir) CheckWritable() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(string(d), "probe")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// RetroLock is held by whichever retro or sync is changing the clone's branches and records.
const RetroLock = "retro"

// Lock waits for the named lock.
func (d Dir) Lock(name string) (unlock func(), err error) { return ledger.Lock(d.Path(name)) }

// TryLock takes the named lock if it is free.
func (d Dir) TryLock(name string) (unlock func(), free bool, err error) {
	return ledger.TryLock(d.Path(name))
}

package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// version is the format of every file of local state.
const version = 1

const lockSuffix = ".lock"

type versioned[T any] struct {
	Version int `json:"v"`
	Data    T   `json:"data"`
}

// encode returns a value with its format version, as one line.
func encode[T any](value T) ([]byte, error) {
	line, err := json.Marshal(versioned[T]{version, value}, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return append(line, '\n'), err
}

// ErrNewerFormat means that a later release wrote the state.
var ErrNewerFormat = errors.New("written by a newer harness; upgrade harness to read it")

// decode reverses encode.
func decode[T any](line []byte) (T, error) {
	var record versioned[T]
	err := json.Unmarshal(line, &record)
	if record.Version > version {
		err = ErrNewerFormat
	}
	return record.Data, err
}

// ReadFile reads a document that WriteFile saved, or returns the zero value if there is none.
func ReadFile[T any](path string) (T, error) {
	var value T
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	if value, err = decode[T](content); err != nil {
		return value, fmt.Errorf("read %s: %w", path, err)
	}
	return value, nil
}

// WriteFile replaces a document whole, so that a crash leaves the old one or the new one.
func WriteFile[T any](path string, value T) error {
	content, err := encode(value)
	if err != nil {
		return err
	}
	if err := makeFolderOf(path); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}

// Lock waits for the lock that guards path, and creates its folder. The system releases it if the process dies.
func Lock(path string) (unlock func(), err error) {
	if err := makeFolderOf(path); err != nil {
		return nil, err
	}
	lock := flock.New(path + lockSuffix)
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}

// TryLock is Lock for a caller that does not wait.
func TryLock(path string) (unlock func(), free bool, err error) {
	if err := makeFolderOf(path); err != nil {
		return nil, false, err
	}
	lock := flock.New(path + lockSuffix)
	free, err = lock.TryLock()
	return func() { _ = lock.Close() }, free, err
}

func makeFolderOf(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("create the state folder: %w", err)
	}
	return nil
}

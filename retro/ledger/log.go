// Package ledger is a clone's private memory: append-only logs under the git common directory.
package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"
)

// Ledger is the folder that holds the logs.
type Ledger string

// Log is a file of records, one JSON object a line, that several processes may append to.
type Log[T any] string

// OpenLog returns the log of that name. Its file is created by the first Append.
func OpenLog[T any](l Ledger, name string) Log[T] {
	return Log[T](filepath.Join(string(l), name+".jsonl"))
}

// Append adds the records in one write. It refuses a log that a newer harness has written to, where a record of this
// version could replace one that says more.
func (l Log[T]) Append(records ...T) error {
	if len(records) == 0 {
		return nil
	}
	lines, err := encodeLines(records)
	if err != nil {
		return err
	}
	current := fmt.Appendf(nil, `{"v":%d,`, version)
	return l.locked(func() error {
		if _, err := l.read(func(line []byte) bool { return bytes.HasPrefix(line, current) }); errors.Is(err, ErrNewerFormat) {
			return err
		}
		file, err := os.OpenFile(string(l), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = lines.WriteTo(file)
		return errors.Join(err, file.Close())
	})
}

// Trim replaces the log by the records that keep returns, if they are fewer.
func (l Log[T]) Trim(keep func([]T) []T) error {
	return l.locked(func() error {
		records, err := l.All()
		if err != nil {
			return err
		}
		kept := keep(records)
		if len(kept) == len(records) {
			return nil
		}
		lines, err := encodeLines(kept)
		if err != nil {
			return err
		}
		return atomic.WriteFile(string(l), lines)
	})
}

func encodeLines[T any](records []T) (*bytes.Buffer, error) {
	// The leading line end closes a record that a crash or a full disk cut short.
	lines := bytes.NewBufferString("\n")
	for _, record := range records {
		line, err := encode(record)
		if err != nil {
			return nil, err
		}
		lines.Write(line)
	}
	return lines, nil
}

func (l Log[T]) locked(write func() error) error {
	unlock, err := Lock(string(l))
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}

// All returns the records, oldest first. A record cut short was never acknowledged, and is left out.
func (l Log[T]) All() ([]T, error) { return l.read(func([]byte) bool { return false }) }

func (l Log[T]) read(skip func(line []byte) bool) ([]T, error) {
	content, err := os.ReadFile(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var records []T
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if len(bytes.TrimSpace(line)) == 0 || skip(line) {
			continue
		}
		record, err := decode[T](line)
		if err == nil {
			records = append(records, record)
		} else if jsontext.Value(line).IsValid() {
			return nil, fmt.Errorf("%s:%d: %w", l, number, err)
		}
	}
	return records, nil
}

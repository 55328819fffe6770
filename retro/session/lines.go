package session

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRecord is the size of the longest line that is read. A longer one is counted and skipped.
const MaxRecord = 16 << 20

// open returns the text of a transcript from an offset on. The offset counts bytes of text, so a plain file is the
// only kind in which getting there is free.
func open(path string, offset int64) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var magic [4]byte
	_, _ = file.ReadAt(magic[:], 0) // any real failure recurs on the first read
	text := &textFile{Reader: file, file: file}
	switch {
	case magic[0] == '{':
		_, err = file.Seek(offset, io.SeekStart)
		offset = 0
	case string(magic[:]) == "\x28\xb5\x2f\xfd":
		text.Reader, err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20))
	default:
		text.Reader = transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	}
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(text, offset))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return text, nil
}

// Head returns the first bytes of the text of a transcript.
func Head(path string, size int64) ([]byte, error) {
	file, err := open(path, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

type textFile struct {
	io.Reader
	file *os.File
}

func (t *textFile) Close() error { return t.file.Close() }

// Lines calls parse for each line of a file of JSON records: the main conversation from the cursor on, or a
// subagent's from its start. A record that parse refuses is counted, and the read goes on. The line is only valid
// during the call.
func (s *Stream) Lines(path string, parse func(record []byte) error) error {
	offset := &s.Next.Offset
	if s.Agent != "" {
		offset = new(int64)
	}
	s.position = offset
	file, err := open(path, *offset)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := lineReaders.Get().(*lineReader)
	defer lineReaders.Put(lines)
	lines.Reset(file)
	numbered := s.Agent == "" && *offset == 0
	for number := 1; !s.Full(); number++ {
		line, size, err := lines.next()
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return fmt.Errorf("read %s: %w", path, err)
		}
		line = bytes.TrimSpace(line)
		unread := ""
		switch {
		case size > MaxRecord:
			unread = SkipLong
		case len(line) == 0:
		case bytes.IndexByte(line, '\r') >= 0:
			unread = SkipMalformed
		case last && !jsontext.Value(line).IsValid(lenient()):
			s.Skip(SkipUnfinished)
			return nil
		case line[0] == '{' && line[len(line)-1] == '}' && parse(line) == nil:
			s.Records++
		case isTooDeep(line):
			unread = SkipDeep
		default:
			unread = SkipMalformed
		}
		if unread != "" {
			if s.Skip(unread); numbered {
				s.FirstUnread = cmp.Or(s.FirstUnread, number)
			}
		}
		*offset += size
		s.Bytes += size
		if last {
			break
		}
	}
	return nil
}

// Position is the offset of the line being parsed.
func (s *Stream) Position() int64 { return *s.position }

// Record counts a record of some size, as read or, if parsing it gave an error, as malformed.
func (s *Stream) Record(size int, err error) {
	s.Bytes += int64(size)
	if err != nil {
		s.Skip(SkipMalformed)
		return
	}
	s.Records++
}

var lineReaders = sync.Pool{New: func() any { return &lineReader{Reader: bufio.NewReaderSize(nil, 64<<10)} }}

type lineReader struct {
	*bufio.Reader
	long []byte
}

// next returns a line and its size in the file. It keeps no more than MaxRecord bytes of it.
func (r *lineReader) next() (line []byte, size int64, err error) {
	r.long = r.long[:0]
	for {
		line, err = r.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if size == 0 && !more {
			return line, int64(len(line)), err
		}
		if size += int64(len(line)); size <= MaxRecord {
			r.long = append(r.long, line...)
		}
		if !more {
			return r.long, size, err
		}
	}
}

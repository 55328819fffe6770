package gitops

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"
)

// ErrUnknownRevision means that the clone has no such commit or object.
var ErrUnknownRevision = errors.New("not in this clone")

// objectReader is one `git cat-file --batch`, started on first use.
type objectReader struct {
	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   strings.Builder
}

// rawObject is an object as git printed it.
type rawObject struct {
	hash plumbing.Hash
	kind plumbing.ObjectType
	data []byte
}

// readObject returns the object that a hash or revision names.
func (r *Repo) readObject(ctx context.Context, name string) (rawObject, error) {
	if strings.ContainsAny(name, "\r\n\x00") {
		return rawObject{}, fmt.Errorf("%q is %w", name, ErrUnknownRevision)
	}
	reader := &r.objects
	reader.mu.Lock()
	defer reader.mu.Unlock()
	if reader.cmd == nil {
		// The process serves later calls too, so it must outlive this one's context.
		if err := reader.start(r.command(context.WithoutCancel(ctx), "cat-file", "--batch")); err != nil {
			return rawObject{}, &gitError{command: "cat-file", cause: err}
		}
	}
	process := reader.cmd.Process
	defer context.AfterFunc(ctx, func() { _ = process.Kill() })()
	found, err := reader.ask(name)
	if err != nil && !errors.Is(err, ErrUnknownRevision) {
		err = cmp.Or(ctx.Err(), reader.stop(), err)
		return rawObject{}, &gitError{command: "cat-file", stderr: reader.stderr.String(), cause: err}
	}
	return found, err
}

func (o *objectReader) start(cmd *exec.Cmd) error {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	o.stderr.Reset()
	cmd.Stderr = &o.stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.requests, o.replies = cmd, requests, bufio.NewReaderSize(replies, 64<<10)
	return nil
}

func (o *objectReader) stop() error {
	cmd := o.cmd
	if cmd == nil {
		return nil
	}
	o.cmd = nil
	o.requests.Close()
	return cmd.Wait()
}

func (o *objectReader) ask(name string) (rawObject, error) {
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return rawObject{}, err
	}
	header, err := o.replies.ReadString('\n')
	if err != nil {
		return rawObject{}, err
	}
	fields := strings.Fields(header) // HASH TYPE SIZE, or NAME missing
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return rawObject{}, fmt.Errorf("%s is %w", strings.TrimSuffix(name, "^{commit}"), ErrUnknownRevision)
	}
	data := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(o.replies, data); err != nil {
		return rawObject{}, err
	}
	kind, err := plumbing.ParseObjectType(fields[1])
	return rawObject{hash: plumbing.NewHash(fields[0]), kind: kind, data: data[:size:size]}, err
}

// Resolve returns the hash of the commit that a revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	commit, err := r.readObject(ctx, revision+"^{commit}")
	if err != nil {
		return "", err
	}
	return commit.hash.String(), nil
}

// store lets go-git read the repository's objects and holds new ones in memory until flush.
type store struct {
	*memory.Storage
	ctx  context.Context
	repo *Repo
	// err is the first failed read. go-git takes some for the end of a tree, so check it.
	err error
	// blobs are the first that were read. Routing asks for the same few files hundreds of times.
	blobs     map[plumbing.Hash][]byte
	blobBytes int
}

func (r *Repo) newStore(ctx context.Context) *store {
	return &store{Storage: memory.NewStorage(), ctx: ctx, repo: r, blobs: map[plumbing.Hash][]byte{}}
}

func (s *store) EncodedObject(kind plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	if pending, err := s.Storage.EncodedObject(kind, hash); err == nil {
		return pending, nil
	}
	raw, err := s.repo.readObject(s.ctx, hash.String())
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return nil, err
	}
	return raw, nil
}

// blob returns content that the caller must not change.
func (s *store) blob(hash plumbing.Hash) ([]byte, error) {
	const keptBytes = 4 << 20
	if data, ok := s.blobs[hash]; ok {
		return data, nil
	}
	raw, err := s.repo.readObject(s.ctx, hash.String())
	if err == nil && s.blobBytes+len(raw.data) <= keptBytes {
		s.blobs[hash], s.blobBytes = raw.data, s.blobBytes+len(raw.data)
	}
	return raw.data, err
}

// rootOf returns the top tree of a commit.
func (s *store) rootOf(revision string) (*object.Tree, error) {
	raw, err := s.repo.readObject(s.ctx, revision+"^{commit}")
	if err != nil {
		return nil, err
	}
	commit, err := object.DecodeCommit(s, raw)
	if err != nil {
		return nil, fmt.Errorf("read commit %s: %w", revision, err)
	}
	return commit.Tree()
}

// flush writes the new objects to the repository.
func (s *store) flush() error {
	var hashes []plumbing.Hash
	for hash := range s.Objects {
		hashes = append(hashes, hash)
	}
	var pack bytes.Buffer
	if _, err := packfile.NewEncoder(&pack, s, false).Encode(hashes, 0); err != nil {
		return fmt.Errorf("pack new objects: %w", err)
	}
	_, err := s.repo.gitWithInput(s.ctx, pack.Bytes(), "unpack-objects", "-q")
	return err
}

// A rawObject is a read-only plumbing.EncodedObject that is neither copied nor hashed again.

func (o rawObject) Hash() plumbing.Hash             { return o.hash }
func (o rawObject) Type() plumbing.ObjectType       { return o.kind }
func (o rawObject) Size() int64                     { return int64(len(o.data)) }
func (o rawObject) Reader() (io.ReadCloser, error)  { return io.NopCloser(bytes.NewReader(o.data)), nil }
func (o rawObject) Writer() (io.WriteCloser, error) { return nil, errors.ErrUnsupported }
func (o rawObject) SetType(plumbing.ObjectType)     {}
func (o rawObject) SetSize(int64)                   {}

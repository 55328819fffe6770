package registry

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/host/parts"
	"harness/retro/session"
)

// ErrNotFound is the result of asking for an id that no agent's store holds.
var ErrNotFound = host.ErrNotFound

// Open returns the session in a file, whose host it recognises from the content. The id chooses among the sessions
// of a database.
func Open(path, id string) (session.Ref, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return session.Ref{}, err
	}
	h, err := recognise(path)
	if err != nil {
		return session.Ref{}, err
	}
	ref, err := h.Describe(path, id)
	if err != nil {
		return ref, fmt.Errorf("open %s: %w", path, err)
	}
	return ref, nil
}

func recognise(path string) (host.Host, error) {
	// The first record nearly always tells, but it can be long, and its telling member can come last.
	for _, size := range []int64{4 << 10, 256 << 10, session.MaxRecord} {
		head, err := session.Head(path, size)
		if err != nil {
			return nil, fmt.Errorf("read the transcript: %w", err)
		}
		if int64(len(head)) < size && len(bytes.TrimSpace(head)) == 0 {
			return nil, fmt.Errorf("%s is empty: the session has not been saved yet", path)
		}
		shapes := host.Shapes(head)
		if parts.IsDatabase(path) {
			columns, err := parts.Shape(path)
			if err != nil {
				return nil, err
			}
			shapes = slices.Values([]host.Shape{columns})
		}
		for shape := range shapes {
			for _, h := range All() {
				if h.Recognises(shape) {
					return h, nil
				}
			}
		}
		if len(head) == session.MaxRecord && !bytes.Contains(head, []byte("\n")) {
			return nil, fmt.Errorf("%s: line 1 is over the limit of 16 MiB: give a copy without it", path)
		}
	}
	var titles []string
	for _, h := range All() {
		titles = append(titles, h.Profile().Title)
	}
	return nil, fmt.Errorf("%s is in an unknown format: give a transcript as saved by one of %s", path, strings.Join(titles, ", "))
}

// Discover returns the sessions of all hosts whose working directory passes keep, the newest first, without harness's
// own model calls. If a store cannot be read, the sessions of the others come with the error.
func Discover(keep func(dir string) bool) ([]session.Ref, error) {
	refs, err := discover(host.Filter{Keep: keep})
	_, failures := retro.OnAllCores(refs, func(ref session.Ref) (session.Coverage, error) {
		return Read(ref, session.Query{MaxTurns: 1, MaxBytes: 1 << 20}, func(session.Event) {})
	})
	others := refs[:0]
	for i, ref := range refs {
		if !errors.Is(failures[i], session.ErrOwn) {
			others = append(others, ref)
		}
	}
	return others, err
}

func discover(filter host.Filter) ([]session.Ref, error) {
	var (
		refs []session.Ref
		errs []error
	)
	for _, h := range All() {
		found, err := h.Discover(filter)
		if err != nil {
			errs = append(errs, fmt.Errorf("list the sessions of %s: %w", h.Profile().Title, err))
		}
		refs = append(refs, found...)
	}
	slices.SortStableFunc(refs, func(a, b session.Ref) int { return b.Modified.Compare(a.Modified) })
	seen := map[string]bool{}
	return slices.DeleteFunc(refs, func(ref session.Ref) bool { // a moved project leaves an older copy behind
		copied := seen[ref.ID]
		seen[ref.ID] = true
		return copied
	}), errors.Join(errs...)
}

// Find returns the session that has this id, or the only one whose id starts with it.
func Find(id string) (session.Ref, error) {
	ref, err := find(id, id[:min(len(id), 8)]) // all that some hosts put in a file's name
	if errors.Is(err, ErrNotFound) {
		return find(id, "")
	}
	return ref, err
}

func find(id, hint string) (session.Ref, error) {
	refs, listErr := discover(host.Filter{Keep: host.Anywhere, IDHint: hint})
	ref, err := host.Pick(refs, id)
	if err != nil {
		err = errors.Join(err, listErr)
	}
	return ref, err
}

// Read calls visit for each event that the query asks for. A session that harness started gives session.ErrOwn.
func Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	h, ok := ByName(ref.Host)
	if !ok {
		return session.Coverage{}, fmt.Errorf("session %s is from an unknown host %q", ref.ID, ref.Host)
	}
	return h.Read(ref, query, visit)
}

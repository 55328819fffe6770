package gitops

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Change is a file that differs between two commits. On a side where it is
// absent, the mode is 0 and the content nil. A submodule has a folder's mode and no content.
type Change struct {
	Path                  string
	BeforeMode, AfterMode fs.FileMode
	Before, After         []byte
}

// Changes lists what differs between two commits, by path. A rename is a removal and an addition.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	objects := r.newStore(ctx)
	before, err := objects.rootOf(from)
	if err != nil {
		return nil, err
	}
	after, err := objects.rootOf(to)
	if err != nil {
		return nil, err
	}
	diff, err := object.DiffTreeContext(ctx, before, after)
	if err := cmp.Or(objects.err, err); err != nil {
		return nil, fmt.Errorf("compare %s with %s: %w", from, to, err)
	}
	changes := make([]Change, len(diff))
	for i, file := range diff {
		change := &changes[i]
		change.Path = cmp.Or(file.To.Name, file.From.Name)
		if change.BeforeMode, change.Before, err = r.side(ctx, file.From); err != nil {
			return nil, err
		}
		if change.AfterMode, change.After, err = r.side(ctx, file.To); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, nil
}

func (r *Repo) side(ctx context.Context, file object.ChangeEntry) (fs.FileMode, []byte, error) {
	mode := file.TreeEntry.Mode
	if mode == filemode.Empty || mode == filemode.Submodule {
		return modeOf(mode), nil, nil
	}
	blob, err := r.readObject(ctx, file.TreeEntry.Hash.String())
	if err != nil {
		return 0, nil, fmt.Errorf("read %s: %w", file.Name, err)
	}
	return modeOf(mode), blob.data, nil
}

package setup

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"harness/cmd/internal/state"
)

// Write is the change of one file. Content is nil where the file does not exist.
type Write struct {
	Label, Purpose string
	Before, After  []byte

	path string
	// base is the deepest folder that stays when the file is deleted.
	base string
}

// Verb says what happens to the file.
func (w Write) Verb() string {
	switch {
	case w.Before == nil:
		return "create"
	case w.After == nil:
		return "delete"
	}
	return "edit"
}

// put plans for a file to hold harness's part. One that does already is not rewritten, since an agent may take a
// hook that has moved for a new one, which needs approval again.
func (p *Plan) put(f *file, shared bool) error {
	if p.plans(f) {
		return nil
	}
	if f.complete && f.program == f.wanted {
		// A file that has lost its receipt, or was copied from another worktree, must still stay out of git status.
		if kept, ok := p.receipts[f.path]; ok || !shared {
			kept.Root, kept.Name, kept.Shared = f.root, f.name, kept.Shared || shared
			p.receipts[f.path] = kept
		}
		return nil
	}
	original, err := p.receipts.original(f)
	if err != nil {
		return f.faulty(err)
	}
	written, err := f.add(original)
	if err != nil {
		return f.faulty(err)
	}
	p.receipts.note(f, original, written, shared)
	p.change(f, written)
	return nil
}

// take plans for a file to hold nothing of harness.
func (p *Plan) take(f *file) error {
	if p.plans(f) {
		return nil
	}
	original, err := p.receipts.original(f)
	if err != nil {
		return f.faulty(err)
	}
	p.change(f, original)
	delete(p.receipts, f.path)
	return nil
}

// plans reports whether the plan changes the file already, as when several agents read one skill.
func (p *Plan) plans(f *file) bool {
	return slices.ContainsFunc(p.Writes, func(w Write) bool { return w.path == f.path })
}

func (p *Plan) change(f *file, after []byte) {
	if bytes.Equal(f.content, after) {
		return
	}
	write := Write{Label: f.path, Purpose: f.purpose, Before: f.content, After: after, path: f.path, base: p.receipts[f.path].Base}
	if f.root == p.repo.Root {
		write.Label = f.name
	}
	p.Writes = append(p.Writes, write)
}

// Apply carries out the plan. It refuses a file that has changed since, as when the agent saved its settings while
// the person was reading the plan.
func (p *Plan) Apply() error {
	for _, write := range p.Writes {
		if now, _ := os.ReadFile(write.path); !bytes.Equal(now, write.Before) {
			return fmt.Errorf("%s has changed meanwhile, so nothing was written; run the command again", write.Label)
		}
	}
	if err := state.Save(state.In(p.repo.CommonDir), receiptsFile, p.receipts); err != nil {
		return err
	}
	for _, write := range p.Writes {
		if err := write.apply(); err != nil {
			return fmt.Errorf("%s %s: %w", write.Verb(), write.Label, err)
		}
	}
	return nil
}

func (w Write) apply() error {
	switch {
	case w.After == nil:
		err := os.Remove(w.path)
		// Removing a folder fails, as it should, unless it is empty.
		for dir := filepath.Dir(w.path); w.base != "" && len(dir) > len(w.base) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return err
	case w.Before == nil:
		if err := os.MkdirAll(filepath.Dir(w.path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(w.path, w.After, 0o644)
	}
	return atomic.WriteFile(w.path, bytes.NewReader(w.After))
}

package setup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"harness/cmd/internal/state"
)

const receiptsFile = "installed.json"

// receipts are the files that init wrote for a clone and its worktrees, by path.
type receipts map[string]receipt

// receipt is enough to restore a file byte for byte, as long as nobody has changed it since.
type receipt struct {
	// Root and Name place a file of a working tree.
	Root string `json:"root,omitempty"`
	Name string `json:"name,omitempty"`
	// Shared is true for a file that is meant to be committed.
	Shared bool   `json:"shared,omitzero"`
	Sum    string `json:"sum"`
	// Undo leads back to the original. It holds no copy of the settings, which may name secrets.
	Undo []udiff.Edit `json:"undo,omitempty"`
	// Base is set if init created the file: it is the deepest folder that was there before.
	Base string `json:"base,omitempty"`
}

// loadReceipts takes damaged receipts for none, since harness's entries can be found without them.
func loadReceipts(dir state.Dir) (receipts, error) {
	kept, err := state.Load[receipts](dir, receiptsFile)
	if state.IsDamaged(err) || err == nil && kept == nil {
		return receipts{}, nil
	}
	return kept, err
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// original returns a file's content without harness's part.
func (r receipts) original(f *file) ([]byte, error) {
	if f.program == "" {
		return f.content, nil
	}
	switch kept := r[f.path]; {
	case kept.Sum != checksum(f.content):
		stripped, err := f.strip(f.content)
		if kept.Base != "" && string(bytes.Join(bytes.Fields(stripped), nil)) == "{}" {
			return nil, err
		}
		return stripped, err
	case kept.Base != "":
		return nil, nil
	default:
		original, err := udiff.Apply(string(f.content), kept.Undo)
		return append([]byte{}, original...), err
	}
}

func (r receipts) note(f *file, original, written []byte, shared bool) {
	kept := receipt{Root: f.root, Name: f.name, Shared: shared, Sum: checksum(written)}
	if original != nil {
		kept.Undo = udiff.Bytes(written, original)
	} else if kept.Base = r[f.path].Base; kept.Base == "" {
		for kept.Base = filepath.Dir(f.path); !exists(kept.Base); {
			kept.Base = filepath.Dir(kept.Base)
		}
	}
	r[f.path] = kept
}

package prove

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"harness/retro/process"
	"harness/route"
)

// scratch returns the folder of the scratch checkout, and exports the base commit to it on first use.
func (t *trial) scratch(ctx context.Context) (string, error) {
	if t.temp != "" {
		return t.root(), nil
	}
	temp, remove, err := process.ScratchDir("harness-proof-")
	if err != nil {
		return "", err
	}
	t.removeScratch = remove
	// Tools report real paths, and the temporary folder of macOS is behind a symlink.
	if t.temp, err = filepath.EvalSymlinks(temp); err != nil {
		return "", err
	}
	if err := os.Mkdir(t.root(), 0o700); err != nil {
		return "", err
	}
	if t.bare {
		return t.root(), nil
	}
	if err := t.Export(ctx, t.root()); err != nil {
		return "", fmt.Errorf("export the base commit: %w", err)
	}
	return t.root(), t.addPlanned(ctx)
}

// addPlanned writes the new files of earlier changes in the plan, to which an edited file may refer.
func (t *trial) addPlanned(ctx context.Context) error {
	for _, name := range t.repo.Paths() {
		if _, err := os.Lstat(filepath.Join(t.root(), name)); err == nil {
			continue
		}
		if content, err := fs.ReadFile(t.repo, name); err == nil { // a submodule has none
			if err := t.write(ctx, route.Edit{Path: name, After: content}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) root() string { return filepath.Join(t.temp, "base") }

// inScratch lets act change the scratch checkout. No symlink of the repository can lead it outside.
func (t *trial) inScratch(ctx context.Context, act func(*os.Root) error) error {
	dir, err := t.scratch(ctx)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return act(root)
}

// write puts the new content of each edit into the scratch checkout; nil content removes the file.
func (t *trial) write(ctx context.Context, edits ...route.Edit) error {
	return t.inScratch(ctx, func(root *os.Root) error {
		for _, edit := range edits {
			err := root.MkdirAll(path.Dir(edit.Path), 0o755)
			if edit.After == nil {
				err = root.Remove(edit.Path)
			} else if err == nil {
				err = root.WriteFile(edit.Path, edit.After, 0o644)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// linkModules lends the checkout's node_modules to the scratch checkout. Each package is linked by itself, so that
// a tool's cache in node_modules lands in the scratch folder.
func (t *trial) linkModules(ctx context.Context) error {
	return t.inScratch(ctx, func(root *os.Root) error {
		for _, name := range t.repo.Paths() {
			if t.Checkout == "" || path.Base(name) != "package.json" {
				continue
			}
			modules := path.Join(path.Dir(name), "node_modules")
			packages, _ := os.ReadDir(filepath.Join(t.Checkout, modules)) // none where nothing is installed
			for _, pkg := range packages {
				if link := path.Join(modules, pkg.Name()); pkg.Name() != ".cache" && root.MkdirAll(modules, 0o755) == nil {
					_ = root.Symlink(filepath.Join(t.Checkout, link), link) // a tool that misses the package says so
				}
			}
		}
		return nil
	})
}

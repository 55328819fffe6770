package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Export writes the files of a commit into dir, exactly as git stores them. No
// hook or filter runs, and links that leave the repository are left out.
func (r *Repo) Export(ctx context.Context, commit, dir string) error {
	tree, err := r.Tree(ctx, commit)
	if err != nil {
		return err
	}
	if tree.prefetch != nil {
		tree.Prefetch(tree.Paths())
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("export %s: %w", commit, err)
	}
	disk, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("export %s: %w", commit, err)
	}
	defer disk.Close()
	if err := tree.export(disk, tree.root); err != nil {
		return fmt.Errorf("export %s: %w", commit, err)
	}
	return nil
}

// export writes what a folder holds.
func (t *Tree) export(disk *os.Root, folder node) error {
	children, err := t.children(folder)
	if err != nil {
		return err
	}
	for _, child := range children {
		if child.mode.IsDir() {
			err = t.exportFolder(disk, child)
		} else {
			err = t.exportFile(disk, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) exportFolder(disk *os.Root, folder node) error {
	if err := disk.MkdirAll(folder.path, folder.mode.Perm()); err != nil {
		return err
	}
	return t.export(disk, folder)
}

func (t *Tree) exportFile(disk *os.Root, file node) error {
	data, err := t.content(file)
	if err != nil {
		return err
	}
	if file.mode.Type() != fs.ModeSymlink {
		return disk.WriteFile(file.path, data, file.mode)
	}
	if _, err := t.walk(file.path, true); errors.Is(err, errBadLink) {
		return nil
	}
	return disk.Symlink(string(data), file.path)
}

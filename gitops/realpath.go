package gitops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// RealPath returns the file that writing to name would change: absolute and free of symbolic links, like the paths
// of a Location. The name may be relative to base and need not exist, but a link to nothing is an error.
func RealPath(base, name string) (string, error) {
	path, err := resolve(base, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(base, name)
	}
	if _, statErr := os.Lstat(name); statErr == nil || name == filepath.Dir(name) {
		return "", err
	}
	parent, err := RealPath("", filepath.Dir(name))
	return filepath.Join(parent, filepath.Base(name)), err
}

package gitops

import "context"

// Tracks reports whether the index holds the file at path.
func (r *Repo) Tracks(ctx context.Context, path string) (bool, error) {
	listing, err := r.git(ctx, "ls-files", "-z", "--", path)
	return listing != "", err
}

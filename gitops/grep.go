package gitops

import "context"

// Mentions reports whether any tracked file in the working tree holds the text. It reads no objects, so a partial
// clone downloads nothing.
func (r *Repo) Mentions(ctx context.Context, text string) bool {
	_, err := r.git(ctx, "grep", "--quiet", "--fixed-strings", "-I", "-e", text)
	return err == nil
}

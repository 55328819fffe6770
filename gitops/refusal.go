package gitops

import (
	"errors"
	"fmt"
	"strings"
)

// Reasons for which git or a remote refuses to read or move a ref.
var (
	ErrStale         = errors.New("the branch is not at the expected commit")
	ErrRefClash      = errors.New("the branch name clashes with an existing branch, as a/b does with a")
	ErrCheckedOut    = errors.New("the branch is checked out")
	ErrNoRemoteRef   = errors.New("the remote has no such ref")
	ErrShallow       = errors.New("the remote lacks history that this shallow clone cannot send; sync your fork or run `git fetch --unshallow`")
	ErrPermission    = errors.New("the remote denied access")
	ErrUnreachable   = errors.New("the remote does not answer; check your connection, then run the command again")
	ErrWorkflowScope = errors.New("the token may not change workflow files; run `gh auth refresh --scopes workflow`")
)

// explain adds the reason to a failure of git, which tells it only in words.
// report is what git printed on standard output.
func explain(err error, report string) error {
	if err == nil {
		return nil
	}
	if report != "" {
		err = fmt.Errorf("%w\n%s", err, report)
	}
	for _, known := range []struct {
		reason error
		signs  []string
	}{
		{ErrWorkflowScope, []string{"to create or update workflow"}},
		{ErrRefClash, []string{"exists; cannot create", "directory file conflict", "refname conflict"}},
		{ErrStale, []string{"(stale info)", "but expected", "reference already exists", "unable to resolve reference", "incorrect old value"}},
		{ErrShallow, []string{"shallow update not allowed"}},
		{ErrNoRemoteRef, []string{"couldn't find remote ref"}},
		{ErrPermission, []string{"Permission to ", "Permission denied (", "returned error: 403", "Authentication failed",
			"could not read Username", "could not read Password", "Repository not found", "Write access to repository not granted"}},
		{ErrUnreachable, []string{"Operation too slow", "timed out", "Failed to connect", "Could not resolve host", "returned error: 5"}},
	} {
		for _, sign := range known.signs {
			if strings.Contains(err.Error(), sign) {
				return fmt.Errorf("%w: %w", known.reason, err)
			}
		}
	}
	return err
}

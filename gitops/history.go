package gitops

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
)

// Commit is one entry of the history.
type Commit struct {
	Hash    string
	Parents []string
	// Time is when it was committed.
	Time             time.Time
	Author           string
	Subject, Message string
}

// LogQuery selects commits. Its zero value is all of HEAD's history.
type LogQuery struct {
	// Range is a revision or A..B.
	Range       string
	Limit       int
	FirstParent bool
	// Before leaves out what was committed later.
	Before time.Time
	// Grep is plain text that the message holds.
	Grep string
}

// Log lists commits, newest first. In a shallow clone it ends at the boundary.
func (r *Repo) Log(ctx context.Context, query LogQuery) ([]Commit, error) {
	args := []string{"log", "-z", "--format=%H%x00%P%x00%ct%x00%an%x00%s%x00%B", "--encoding=UTF-8",
		"--root", "--no-patch", "--no-show-signature", "--no-follow", "--no-textconv", "--no-renames"}
	if query.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(query.Limit))
	}
	if query.FirstParent {
		args = append(args, "--first-parent")
	}
	if !query.Before.IsZero() {
		args = append(args, "--before="+query.Before.Format(time.RFC3339))
	}
	if query.Grep != "" {
		args = append(args, "--fixed-strings", "--grep="+query.Grep)
	}
	listing, err := r.git(ctx, append(args, "--end-of-options", cmp.Or(query.Range, "HEAD"), "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for fields := records(listing); len(fields) >= 6; fields = fields[6:] {
		seconds, _ := strconv.ParseInt(fields[2], 10, 64)
		commits = append(commits, Commit{
			Hash: fields[0], Parents: strings.Fields(fields[1]), Time: time.Unix(seconds, 0).UTC(),
			Author: fields[3], Subject: fields[4], Message: fields[5],
		})
	}
	return commits, nil
}

// ErrUncommitted means that a line is only in the working tree.
var ErrUncommitted = errors.New("the line is not committed yet")

// Blame returns the commit that last changed a line, counted from 1, of a file
// as it is in a commit, or in the working tree when commit is "".
func (r *Repo) Blame(ctx context.Context, commit, path string, line int) (Commit, error) {
	// A configured ignore-revs file that is absent would stop git.
	args := []string{"blame", "--porcelain", "--no-ignore-revs-file", "--no-textconv", "-L", strconv.Itoa(line) + ",+1"}
	if commit != "" {
		hash, err := r.Resolve(ctx, commit)
		if err != nil {
			return Commit{}, err
		}
		args = append(args, hash)
	}
	report, err := r.git(ctx, append(args, "--", path)...)
	if err != nil {
		return Commit{}, err
	}
	hash, _, _ := strings.Cut(report, " ")
	if strings.Trim(hash, "0") == "" {
		return Commit{}, ErrUncommitted
	}
	commits, err := r.Log(ctx, LogQuery{Range: hash, Limit: 1})
	if err != nil {
		return Commit{}, err
	}
	return commits[0], nil
}

// IsAncestor reports whether descendant's history, itself included, holds ancestor.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, descendant string) (bool, error) {
	_, err := r.git(ctx, "merge-base", "--is-ancestor", "--", ancestor, descendant)
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns the best common ancestor of two commits, or "" when the clone knows none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	common, err := r.git(ctx, "merge-base", "--", a, b)
	if answeredNo(err) {
		return "", nil
	}
	return common, err
}

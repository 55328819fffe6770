package gitops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Remote is another repository. Its addresses may hold a password; print only its Name.
type Remote struct {
	// Name is empty for a remote that the clone does not list.
	Name string
	// URL is the address that git contacts, after insteadOf rules.
	URL string
	// Configured is the address as the user wrote it.
	Configured string
	// target is what git is told: the name where it leads to URL, so that the remote's settings apply.
	target string
}

// BaseRemote is the remote that takes pull requests: the one chosen with
// `gh repo set-default`, else upstream, origin, or the first.
func (r *Repo) BaseRemote() (Remote, bool) {
	names := r.config.subsections("remote", "url")
	chosen := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return r.Config("remote."+name+".gh-resolved") != "base"
	})
	return r.firstRemote(slices.Concat(chosen, []string{"upstream", "origin"}, names))
}

// PushRemote is the remote that takes branches: remote.pushDefault, else
// origin, else the base remote. Its addresses are those for pushing.
func (r *Repo) PushRemote() (Remote, bool) {
	base, _ := r.BaseRemote()
	remote, ok := r.firstRemote([]string{r.Config("remote.pushdefault"), "origin", base.Name})
	if !ok {
		return Remote{}, false
	}
	pushURL := r.config.rewrite(remote.Configured, "pushinsteadof")
	if configured := r.config.first("remote." + remote.Name + ".pushurl"); configured != "" {
		remote.Configured, pushURL = configured, r.RemoteAt(configured).URL
	}
	if pushURL != "" && pushURL != remote.URL {
		remote.URL, remote.target = pushURL, pushURL
	}
	return remote, true
}

// RemoteAt is the remote at an address, such as that of a new fork.
func (r *Repo) RemoteAt(url string) Remote {
	return Remote{URL: cmp.Or(r.config.rewrite(url, "insteadof"), url), Configured: url, target: url}
}

func (r *Repo) firstRemote(names []string) (Remote, bool) {
	for _, name := range names {
		if url := r.config.first("remote." + name + ".url"); url != "" {
			remote := r.RemoteAt(url)
			remote.Name, remote.target = name, name
			return remote, true
		}
	}
	return Remote{}, false
}

const tokenVariable = "HARNESS_GIT_TOKEN"

// login is a token and the one server that may have it.
type login struct{ origin, token string }

// Authorize makes git answer with token when the HTTP(S) server at origin, such
// as https://github.com, asks who is calling. Call it before sharing the Repo.
func (r *Repo) Authorize(origin, token string) { r.login = login{origin, token} }

// settings replace the user's credential helpers for that server, so that none
// stores the token. Unlike an extra header, a helper follows no redirect to another host.
func (l login) settings() config {
	key := "credential." + l.origin + ".helper"
	return config{{key, ""}, {key, `!f() { printf 'username=x-access-token\npassword=%s\n' "$` + tokenVariable + `"; }; f`}}
}

// RemoteBranch returns the commit at the head of a remote's branch, or "" when there is no such branch.
func (r *Repo) RemoteBranch(ctx context.Context, remote Remote, branch string) (string, error) {
	heads, err := r.RemoteBranches(ctx, remote, "refs/heads/"+branch)
	return heads[branch], err
}

// RemoteBranches maps a remote's branches to their commits: all of them, or those that match the patterns.
func (r *Repo) RemoteBranches(ctx context.Context, remote Remote, patterns ...string) (map[string]string, error) {
	listing, err := r.git(ctx, append([]string{"ls-remote", "--heads", "--", remote.target}, patterns...)...)
	if err != nil {
		return nil, explain(err, "")
	}
	heads := map[string]string{}
	for line := range strings.SplitSeq(listing, "\n") {
		if commit, branch, ok := strings.Cut(line, "\trefs/heads/"); ok {
			heads[branch] = commit
		}
	}
	return heads, nil
}

// Fetch downloads a remote's ref, such as refs/pull/7/head, and returns its commit.
func (r *Repo) Fetch(ctx context.Context, remote Remote, ref string) (string, error) {
	if plumbing.ReferenceName(ref).Validate() != nil {
		return "", fmt.Errorf("%q is not a valid ref name", ref)
	}
	// A flat name cannot clash with one fetched earlier, as a/b would with a.
	local := "refs/harness/fetched/" + plumbing.ComputeHash(plumbing.BlobObject, []byte(remote.URL+" "+ref)).String()
	return r.fetch(ctx, remote, ref, local)
}

func (r *Repo) fetch(ctx context.Context, remote Remote, from, to string) (string, error) {
	if _, err := r.git(ctx, fetchArgs("--", remote.target, "+"+from+":"+to)...); err != nil {
		return "", explain(err, "")
	}
	return r.Resolve(ctx, to)
}

// fetchArgs make a fetch that changes nothing but the refs that it names.
func fetchArgs(args ...string) []string {
	return append([]string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-write-commit-graph", "--no-recurse-submodules", "--no-auto-gc", "--refmap="}, args...)
}

// promisor names the remote that holds what a partial clone lacks, or is "".
func (r *Repo) promisor() string {
	for _, name := range r.config.subsections("remote", "promisor") {
		if r.config.enabled("remote." + name + ".promisor") {
			return name
		}
	}
	return r.Config("extensions.partialclone")
}

// fetchBlobs only saves time: git fetches a missing blob when it is read, and reports a failure then.
func (r *Repo) fetchBlobs(ctx context.Context, promisor string, blobs []plumbing.Hash) {
	var wanted []byte
	for _, blob := range blobs {
		wanted = append(wanted, blob.String()+"\n"...)
	}
	// With a negotiation the server would assume that the blobs of known commits are here.
	_, _ = r.gitWithInput(ctx, wanted, slices.Concat([]string{"-c", "fetch.negotiationAlgorithm=noop"},
		fetchArgs("--stdin", "--filter=blob:none", "--", promisor))...)
}

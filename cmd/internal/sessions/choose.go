package sessions

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"harness/cmd/internal/console"
	"harness/gitops"
	"harness/retro/host/registry"
	"harness/retro/session"
)

// ErrNone means that the repository has no session to choose.
var ErrNone = errors.New("no session of this repository awaits a retro")

// Choice is what the command line says about which session to use.
type Choice struct {
	Transcript string
	ID         string
	// Finished also considers sessions that have had their retro.
	Finished bool
}

// Given reports whether a flag names the session.
func (c Choice) Given() bool { return c.Transcript != "" || c.ID != "" }

// Choose returns the session that the flags name, else the one whose shell this is, else the only one that awaits a
// retro in the current repository. Among several it asks; it never guesses. If the shell's session has no transcript,
// its host and id come with registry.ErrNotFound.
func (c Choice) Choose(con *console.Console) (session.Ref, error) {
	ref, err := c.find(con)
	// The collector lets the heap double, which for a huge session is most of the peak. What is kept of a session is
	// about a thirtieth of its size.
	if ref.Size > 256<<20 {
		debug.SetMemoryLimit(max(56<<20, ref.Size/18))
	}
	return ref, err
}

func (c Choice) find(con *console.Console) (session.Ref, error) {
	if c.Transcript != "" {
		return registry.Open(c.Transcript, c.ID)
	}
	if c.ID != "" {
		return registry.Find(c.ID)
	}
	if ref, err := Current(); ref.ID != "" {
		return ref, err
	}
	repo, err := gitops.Locate(".")
	if err != nil {
		return session.Ref{}, fmt.Errorf("%w: run this in one, or pass --transcript or --session", err)
	}
	list := Awaiting
	if c.Finished {
		list = Of
	}
	refs, err := list(repo)
	switch {
	case len(refs) == 0 && err != nil:
		return session.Ref{}, err
	case len(refs) == 0 && c.Finished:
		return session.Ref{}, errors.New("no session was found for this repository: pass --transcript, or see 'harness sessions --all'")
	case len(refs) == 0:
		return session.Ref{}, fmt.Errorf("%w: see 'harness sessions', or pass --transcript or --session", ErrNone)
	case err != nil:
		con.Progressf("warning: %v", err)
	}
	if len(refs) == 1 {
		return refs[0], nil
	}
	return ask(con, refs)
}

// Current returns the session in whose shell harness runs, or the zero Ref. An agent started by another inherits its
// variable; the inner one has written last.
func Current() (session.Ref, error) {
	var (
		current session.Ref
		failure error
	)
	for _, h := range registry.All() {
		for _, variable := range h.Profile().SessionEnv {
			id := os.Getenv(variable)
			if id == "" || id == current.ID {
				continue
			}
			if ref, err := registry.Find(id); err == nil && ref.Modified.After(current.Modified) {
				current, failure = ref, nil
			} else if err != nil && current.ID == "" {
				current, failure = session.Ref{Host: h.Profile().Name, ID: id}, fmt.Errorf("$%s: %w", variable, err)
			}
		}
	}
	return current, failure
}

func ask(con *console.Console, refs []session.Ref) (session.Ref, error) {
	const most = 20
	shown := refs[:min(len(refs), most)]
	for n, ref := range shown {
		con.Progressf("%2d  %s  %-8s  %s  %s", n+1, ref.ID, ref.Host, When(ref), Opening(ref))
	}
	if !con.Interactive {
		return session.Ref{}, fmt.Errorf("there are %d sessions to choose from: pass --session ID (its start is enough)", len(refs))
	}
	if len(refs) > most {
		con.Progressf("    and %d older ones, which 'harness sessions' lists", len(refs)-most)
	}
	for {
		answer, err := con.Ask(fmt.Sprintf("Which session? [1-%d]", len(shown)))
		if err != nil {
			return session.Ref{}, err
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(shown) {
			return shown[n-1], nil
		}
	}
}

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/session"
)

const (
	replayCount = 20
	// perRepository keeps the repositories with the most sessions from filling the sample.
	perRepository = 3
	// openingLength is how much of a message identifies it; the corpus cuts long ones.
	openingLength = 60
)

// replay runs whole transcripts that hold a labelled lesson against their own repository as it was then. It writes
// each one's prompt and, once that has an answer, the pull request for a maintainer to judge.
func (b bench) replay(sessions []labelled, casesFile string, seed uint64, out io.Writer) error {
	listing, err := os.ReadFile(casesFile)
	if err != nil {
		return err
	}
	cases := strings.Split(strings.TrimSpace(string(listing)), "\n")
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	lessons := lessonOpenings(sessions)
	taken, total := map[string]int{}, 0
	for _, line := range cases {
		transcript, clone, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if taken[clone] == perRepository || total == replayCount {
			continue
		}
		ref, err := registry.Open(transcript, "")
		if err != nil {
			return err
		}
		if holds, err := claimLessons(ref, lessons); err != nil {
			return err
		} else if !holds {
			continue
		}
		if err := b.replayOne(ref, clone); errors.Is(err, errNoCheckout) {
			fmt.Fprintf(out, "Left out %s: %s\n", ref.ID, retro.Clip(err.Error(), 120))
			continue
		} else if err != nil {
			return err
		}
		taken[clone]++
		total++
		fmt.Fprintf(out, "%s\t%s\n", ref.ID, clone)
	}
	return nil
}

func lessonOpenings(sessions []labelled) map[string]bool {
	openings := map[string]bool{}
	for _, s := range sessions {
		for _, m := range s.messages {
			if m.isLesson() {
				openings[retro.Clip(m.Text, openingLength)] = true
			}
		}
	}
	return openings
}

// claimLessons reports whether the session holds a lesson that no earlier one of the sample did.
func claimLessons(ref session.Ref, lessons map[string]bool) (bool, error) {
	before := len(lessons)
	_, err := registry.Read(ref, session.Query{Kinds: session.Human}, func(event session.Event) {
		delete(lessons, retro.Clip(event.Text, openingLength))
	})
	return len(lessons) < before, err
}

var errNoCheckout = errors.New("its repository cannot be checked out at that date")

func (b bench) replayOne(ref session.Ref, clone string) error {
	commit, err := b.run(nil, "git", "-C", clone, "rev-list", "-1", "--first-parent", "--before="+ref.Started.Format(time.RFC3339), "HEAD")
	if err != nil {
		return err
	} else if len(commit) == 0 {
		return errNoCheckout
	}
	if err := errors.Join(os.RemoveAll(b.repository()), os.Mkdir(b.repository(), 0o700)); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"clone", "--shared", "--no-checkout", clone, "."},
		{"remote", "remove", "origin"},
		{"checkout", "--force", "-B", "main", strings.TrimSpace(string(commit))},
	} {
		if _, err := b.run(nil, "git", args...); err != nil {
			return fmt.Errorf("%w: %w", errNoCheckout, err)
		}
	}
	if err := b.save("prompts", ref, nil, "--print-prompt"); err != nil {
		return err
	}
	answer, err := os.ReadFile(b.answerFile(ref.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	stop, err := b.serveAuditor(ref.ID)
	defer stop()
	if err != nil {
		return err
	}
	return b.save("pulls", ref, answer, "--lessons", "-", "--miner", "api", "--dry-run")
}

func (b bench) save(folder string, ref session.Ref, stdin []byte, args ...string) error {
	output, err := b.run(stdin, b.program, append([]string{"retro", "--transcript", ref.Path}, args...)...)
	if err != nil {
		return err
	}
	return b.write(folder, ref.ID, output)
}

func (b bench) write(folder, id string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Join(b.dir, folder), 0o700), os.WriteFile(filepath.Join(b.dir, folder, id+".txt"), content, 0o600))
}

// Command eval measures the model miner on labelled messages, through the built binary.
//
//	eval prompts -corpus turns.jsonl -harness ./harness -dir DIR    writes DIR/prompts/SESSION.txt
//	eval score   -corpus turns.jsonl -harness ./harness -dir DIR    reads  DIR/answers/SESSION.json
//	eval replay  -corpus turns.jsonl -harness ./harness -dir DIR -cases cases.tsv
//
// Between prompts and score, a model that cannot see the labels answers each prompt. Replay is run three times:
// for DIR/prompts, for DIR/audit-prompts once DIR/answers is there, and for DIR/pulls once DIR/audit-answers is too.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"harness/retro"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	if len(args) == 0 || !slices.Contains([]string{"prompts", "score", "replay"}, args[0]) {
		return errors.New("usage: eval prompts|score|replay -corpus FILE -harness BINARY -dir DIR [-seed N] [-skip N] [-lessons N] [-cases FILE]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	corpus := flags.String("corpus", "turns.jsonl", "labelled messages, one JSON object a line")
	binary := flags.String("harness", "./harness", "the built binary")
	dir := flags.String("dir", "eval", "the folder of prompts and answers")
	seed := flags.Uint64("seed", 1, "seed of the sample")
	lessons := flags.Int("lessons", 100, "sample sessions until they hold this many lessons")
	skip := flags.Int("skip", 0, "pass over this many sessions of the draw, such as those that the prompt was tuned on")
	cases := flags.String("cases", "cases.tsv", "for replay: lines of a transcript's absolute path, a tab, and that of a clone of its repository")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	sessions, err := readCorpus(*corpus)
	if err != nil {
		return err
	}
	program, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "harness-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := bench{program: program, scratch: scratch, dir: *dir}
	if err := b.makeRepository(); err != nil {
		return err
	}
	if args[0] == "replay" {
		return b.replay(sessions, *cases, *seed, out)
	}
	if sessions, err = draw(sessions, *seed, *skip, *lessons); err != nil {
		return err
	}
	if args[0] == "score" {
		return b.score(sessions, *seed, out)
	}
	if err := b.writePrompts(sessions); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Wrote %d prompts. Save each answer as %s.\n", len(sessions), b.answerFile("SESSION"))
	return err
}

// bench runs the binary in an empty repository, with a home folder of its own.
type bench struct{ program, scratch, dir string }

func (b bench) repository() string { return filepath.Join(b.scratch, "repository") }

func (b bench) answerFile(id string) string { return filepath.Join(b.dir, "answers", id+".json") }

func (b bench) makeRepository() error {
	if err := os.Mkdir(b.repository(), 0o700); err != nil {
		return err
	}
	if _, err := b.run(nil, "git", "init", "--initial-branch=main"); err != nil {
		return err
	}
	_, err := b.run(nil, "git", "-c", "user.name=eval", "-c", "user.email=eval@example.com", "commit", "--allow-empty", "-m", "Start")
	return err
}

func (b bench) run(stdin []byte, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = b.repository(), bytes.NewReader(stdin), &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(b.scratch, "home")}
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return output, nil
}

func (b bench) retro(s labelled, stdin []byte, args ...string) ([]byte, error) {
	transcript, err := s.transcript(b.repository())
	if err != nil {
		return nil, err
	}
	file := filepath.Join(b.scratch, s.id+".jsonl")
	if err := os.WriteFile(file, transcript, 0o600); err != nil {
		return nil, err
	}
	return b.run(stdin, b.program, append([]string{"retro", "--transcript", file}, args...)...)
}

func (b bench) writePrompts(sessions []labelled) error {
	for _, name := range []string{"prompts", "answers"} {
		if err := os.MkdirAll(filepath.Join(b.dir, name), 0o700); err != nil {
			return err
		}
	}
	_, failures := retro.OnAllCores(sessions, func(s labelled) ([]byte, error) {
		prompt, err := b.retro(s, nil, "--print-prompt")
		if err != nil {
			return nil, err
		}
		return prompt, os.WriteFile(filepath.Join(b.dir, "prompts", s.id+".txt"), prompt, 0o600)
	})
	return cmp.Or(failures...)
}

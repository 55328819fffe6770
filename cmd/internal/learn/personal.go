package learn

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"harness/cmd/internal/workspace"
	"harness/retro"
	"harness/retro/ledger"
	"harness/retro/provenance"
	"harness/route"
)

// offerPersonal takes personal preferences to the person's own repository, or else offers them for their own
// instruction file, which is written only if they say so.
func (r *run) offerPersonal(ctx context.Context) error {
	lessons := r.Personal[r.offered:]
	r.offered = len(r.Personal)
	if len(lessons) == 0 {
		return nil
	}
	if r.ws.Personal.Repository != "" {
		return r.proposePersonal(ctx, lessons)
	}
	for _, lesson := range lessons {
		file := route.PersonalFile(r.files(lesson))
		line := "- " + provenance.Inline(lesson.Rule)
		if file == "" {
			r.ws.Console.Progressf("For your own instructions:\n  %s", line)
			continue
		}
		r.ws.Console.Progressf("For your own instructions, in ~/%s:\n  %s", file, line)
		if r.Preview || !r.confirm("Add it there?") {
			continue
		}
		if err := appendToHomeFile(file, line); err != nil {
			return fmt.Errorf("add the rule to ~/%s: %w", file, err)
		}
		r.memory.note(lesson, ledger.Proposed, "you added it to ~/"+file)
	}
	return r.save()
}

func (r *run) proposePersonal(ctx context.Context, lessons []retro.Lesson) error {
	own, err := workspace.Open(ctx, r.ws.Personal.Repository, r.ws.Console)
	if err != nil {
		return fmt.Errorf("personal_repository %s: %w", r.ws.Personal.Repository, err)
	}
	defer own.Close()
	if own.State == r.ws.State {
		return fmt.Errorf("personal_repository is the repository of this retro; add the rule there by hand: %s", lessons[0].Rule)
	}
	own.Personal.Repository = ""
	personal, err := start(ctx, own, r.Options)
	if err != nil {
		return err
	}
	personal.sessionID, personal.inPersonalRepo = r.sessionID, true
	result, err := personal.finish(personal.propose(ctx, lessons))
	r.PersonalDeliveries = append(r.PersonalDeliveries, result.Deliveries...)
	return err
}

func appendToHomeFile(name, line string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	path := filepath.Join(home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if content, _ := os.ReadFile(path); len(content) > 0 && content[len(content)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintln(file, line)
	return err
}

package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"harness/cmd/internal/config"
	"harness/cmd/internal/console"
	"harness/cmd/internal/followup"
	"harness/cmd/internal/learn"
	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/gitops"
	"harness/retro"
	"harness/retro/classify"
	"harness/retro/host/registry"
	"harness/retro/redact"
	"harness/retro/session"
)

// Work runs the retros that are due in the current clone. Nobody reads its output, so all that it has to say is
// recorded for the next hook call.
func Work(ctx context.Context, con *console.Console) error {
	location, err := gitops.Locate(".")
	if err != nil {
		return err
	}
	dir := state.In(location.CommonDir)
	personal, err := config.LoadPersonal()
	if err == nil {
		w := worker{con}
		err = queue{state: dir, idle: personal.Hook.Idle, retro: w.retro, followUp: w.followUp}.drain(ctx)
	}
	if err != nil {
		return record(dir, "the background worker failed", err)
	}
	return nil
}

type worker struct{ con *console.Console }

// step opens the workspace anew, so that each step sees the present settings. A failure is redacted, since it may
// quote a model or a session, and is stored.
func (w worker) step(ctx context.Context, work func(*workspace.Workspace) (string, error)) (string, error) {
	ws, err := workspace.Open(ctx, ".", w.con)
	if err != nil {
		return "", err
	}
	defer ws.Close()
	line, failure := work(ws)
	if failure == nil {
		return line, nil
	}
	return line, errors.New(redact.Text(failure.Error()))
}

// followUp tells only of the steps that change the repository or await the person.
func (w worker) followUp(ctx context.Context) (string, error) {
	return w.step(ctx, func(ws *workspace.Workspace) (string, error) {
		report, err := followup.Sync(ctx, ws, followup.Options{})
		if workspace.IsUnconnected(err) {
			return "", nil
		}
		var parts []string
		for _, step := range report.Steps {
			if verb, ok := map[followup.Action]string{followup.Merge: "Merged", followup.Open: "Opened"}[step.Action]; ok {
				parts = append(parts, verb+" "+step.PullRequest+" ("+step.Reason+")")
			}
		}
		return strings.Join(parts, " "), err
	})
}

func (w worker) retro(ctx context.Context, taken watch) (string, error) {
	return w.step(ctx, func(ws *workspace.Workspace) (string, error) {
		options := learn.Options{Background: true, Yes: true}
		ref, err := current(taken)
		if err != nil {
			return "", err
		}
		if taken.Job.Answer {
			if options.Answer, err = os.ReadFile(answerPath(ws.State, taken.ID)); err != nil {
				return "", err
			}
		} else if wanted, err := taken.wantsRetro(ws.State, ref); !wanted {
			return "", err
		}
		result, err := learn.From(ctx, ws, learn.Transcript(ref), options)
		if err == nil {
			err = unfinished(ws.State, ref, result)
		}
		return outcome(taken, result), err
	})
}

// current describes the session as it is now. Without a transcript, it has no path.
func current(taken watch) (ref session.Ref, err error) {
	if taken.Ref.Path == "" {
		ref, err = registry.Find(taken.ID)
	} else {
		ref, err = registry.Open(taken.Ref.Path, taken.Ref.ID)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, registry.ErrNotFound) {
		return session.Ref{Host: taken.Ref.Host, ID: taken.ID}, nil
	}
	return ref, err
}

// wantsRetro reports whether a session, active since the person's consent, holds something worth mining that no
// retro has seen. The transcript's size does not tell, because an agent adds to it as it exits.
func (w *watch) wantsRetro(dir state.Dir, ref session.Ref) (bool, error) {
	consent, err := dir.Consent()
	if err != nil || ref.Path == "" {
		return false, err
	}
	done, err := dir.Ledger().Done()
	if err != nil || !done.Awaits(ref) {
		return false, err
	}
	last := done[ref.ID]
	found, end, err := read(ref, session.Query{Kinds: classify.Kinds}, last.Turns)
	if errors.Is(err, session.ErrOwn) {
		return false, nil
	}
	active := w.Seen.After(consent.Since) || end.Turn > w.Cursor.Turn && ref.Modified.After(consent.Since)
	return err == nil && active && (last.Open || found.worthMining()), err
}

// unfinished returns why a retro left its session open, as when no model answered.
func unfinished(dir state.Dir, ref session.Ref, result learn.Result) error {
	done, err := dir.Ledger().Done()
	if err != nil || !done[ref.ID].Open {
		return err
	}
	reasons := result.Notes
	for _, delivery := range result.Deliveries {
		if delivery.PullRequest == "" {
			reasons = append(reasons, "The branch "+delivery.Branch+" has no pull request. "+delivery.Next)
		}
	}
	return errors.New(strings.Join(reasons, " "))
}

// outcome is the line for the person. A session that taught nothing is not worth one.
func outcome(taken watch, result learn.Result) string {
	var parts []string
	for _, delivery := range append(result.Deliveries, result.PersonalDeliveries...) {
		if delivery.PullRequest != "" && len(delivery.Items) > 0 {
			parts = append(parts, "Proposed "+retro.Count(len(delivery.Items), "lesson")+": "+delivery.PullRequest)
		}
	}
	if len(result.Personal) > 0 {
		parts = append(parts, "Found "+retro.Count(len(result.Personal), "personal preference")+", which `"+taken.retroCommand()+"` offers for your own instructions.")
	}
	if len(parts) == 0 && taken.Job.Answer && result.Miner != "" {
		return "The lessons that the agent handed over gave nothing to propose."
	}
	return strings.Join(parts, " ")
}

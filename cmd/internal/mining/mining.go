// Package mining chooses a miner for a session and runs it.
package mining

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"harness/cmd/internal/config"
	"harness/cmd/internal/state"
	"harness/retro"
	"harness/retro/mine"
	"harness/retro/mine/embedded"
	"harness/retro/model"
	"harness/retro/redact"
	"harness/templates"
)

// The miners that are not an agent's program.
const (
	Auto     = "auto"
	Embedded = "embedded"
	API      = "api"
	// Supplied is the miner of an answer that was handed in.
	Supplied = "lessons"
)

// Options say how to mine.
type Options struct {
	// Miner overrides the personal setting.
	Miner string
	// Answer, if not nil, is a model's answer to Prompt, which takes the place of a miner.
	Answer []byte
	// Background is true if no person is waiting; such calls count against the daily cap.
	Background bool
	// After is the last turn that an earlier retro has mined.
	After int
	// Failures counts the sessions in a row, in this run, for which the model gave no answer.
	Failures int
	Personal config.Personal
	State    state.Dir
}

func (o Options) miner() string { return strings.ToLower(cmp.Or(o.Miner, o.Personal.Miner, Auto)) }

// Outcome is what mining gave.
type Outcome struct {
	mine.Result
	// Miner is the one that ran.
	Miner string
	// Open is true if a model was wanted and gave no answer, so that a later pass should read the session again.
	Open bool
	// Notes are for the user.
	Notes []string
	// Client is for the auditor, and holds the cost so far. It is nil if no model can be used.
	Client *model.Client
}

// Run mines a record. If a model is missing or fails, the embedded miner takes over and a note says so.
func Run(ctx context.Context, record *mine.Record, known mine.Known, options Options) (Outcome, error) {
	client, err := NewClient(record.Ref, options)
	missing, isMissing := errors.AsType[unavailable](err)
	if err != nil && !isMissing {
		return Outcome{}, err
	}
	outcome := Outcome{Client: client}
	if record.Omitted > 0 {
		outcome.Notes = append(outcome.Notes, "The session is too long to keep whole; left out: its first "+retro.Count(record.Omitted, "message")+".")
	}
	fresh := record.After(options.After)
	switch {
	case options.Answer != nil:
		return outcome.supplied(record, known, options)
	case isMissing && fresh.WorthACall():
		outcome.fallBack(missing, !missing.lasting)
	case client != nil:
		answer, err := ask(ctx, client, prompts(fresh, known, client))
		if err == nil {
			outcome.Miner = client.Name()
			outcome.Result, err = mine.Validate(answer, record, known)
			return outcome, err
		} else if ctx.Err() != nil {
			return Outcome{}, ctx.Err()
		}
		outcome.fallBack(err, true)
	}
	outcome.Miner, outcome.Lessons = Embedded, embedded.Mine(record.Ref, fresh.Events())
	return outcome, nil
}

func (o *Outcome) fallBack(cause error, open bool) {
	note := fmt.Sprintf("No model read this session: %v. The embedded miner, which finds only plainly stated rules, ran instead.", cause)
	if open {
		note += " The session stays open for a later retro."
	}
	o.Client, o.Open, o.Notes = nil, open, append(o.Notes, note)
}

// ReadAnswer decodes an answer that was handed in.
func ReadAnswer(content []byte) (mine.Answer, error) {
	answer, err := model.Decode[mine.Answer](content)
	if err != nil {
		return answer, fmt.Errorf("read the lessons: %s\n"+`Give {"lessons":[{"rule":"…","quote":"…","target":"agents"}]}; --print-prompt shows every field`,
			redact.Text(err.Error()))
	}
	return answer, nil
}

func (o Outcome) supplied(record *mine.Record, known mine.Known, options Options) (Outcome, error) {
	answer, err := ReadAnswer(options.Answer)
	if err != nil {
		return Outcome{}, err
	}
	// Whoever hands in an answer has not asked for a model call, unless they named a miner or agreed to background work.
	if options.miner() == Auto && !options.Background {
		o.Client = nil
	}
	o.Miner = Supplied
	o.Result, err = mine.Validate(answer, record, known)
	return o, err
}

func prompts(record *mine.Record, known mine.Known, client *model.Client) []string {
	if !record.WorthACall() {
		return nil
	}
	known.ChosenMiner = client.Chosen
	return mine.Prompts(record, known)
}

func ask(ctx context.Context, client *model.Client, prompts []string) (mine.Answer, error) {
	var whole mine.Answer
	for _, prompt := range prompts {
		answer, err := model.Ask[mine.Answer](ctx, client, prompt, templates.MinerSchema)
		if err != nil {
			return whole, err
		}
		whole.Lessons = append(whole.Lessons, answer.Lessons...)
	}
	return whole, nil
}

// Prompt is what --print-prompt prints: the whole session, for one answer.
func Prompt(record *mine.Record, known mine.Known) string {
	return strings.Join(mine.Prompts(record, known), "\nThe session goes on below. Give one answer for all of it, at the end.\n\n")
}

// Estimate returns the calls and input tokens that Run would spend on the miner, without calling it.
func Estimate(record *mine.Record, known mine.Known, options Options) (model.Cost, error) {
	var cost model.Cost
	client, err := NewClient(record.Ref, options)
	if _, isMissing := errors.AsType[unavailable](err); isMissing {
		return cost, nil
	} else if client == nil {
		return cost, err
	}
	const bytesPerToken = 4
	for _, prompt := range prompts(record.After(options.After), known, client) {
		if client.IsCached(prompt) {
			cost.Cached++
			continue
		}
		cost.Calls++
		cost.Tokens.Input += int64(len(prompt) / bytesPerToken)
	}
	return cost, nil
}

// Package learn is the retro: it mines sessions, selects their lessons, and takes them to a pull request.
package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"harness/cmd/internal/plan"
	"harness/cmd/internal/state"
	"harness/cmd/internal/workspace"
	"harness/lint/autonomy"
	"harness/retro"
	"harness/retro/insight"
	"harness/retro/mine"
	"harness/retro/model"
	"harness/retro/redact"
	"harness/retro/session"
	"harness/route"
)

var (
	// ErrUnwritable means that the git folder is read-only, as it is inside some agents' sandboxes.
	ErrUnwritable = errors.New("a retro must be able to write to the git folder, unless it is a --dry-run")
	// ErrNoHuman means that a transcript gave nothing to mine, which is not the same as teaching nothing.
	ErrNoHuman = errors.New("no human message was found")
	// ErrQuit means that the person ended the retro.
	ErrQuit = errors.New("stopped at your wish")
)

// Options say how far a retro goes.
type Options struct {
	Miner string
	// Answer, if not nil, is a model's answer to the prompt, which takes the place of a miner.
	Answer []byte
	DryRun bool
	// Local stops at a local branch, and uses no network.
	Local bool
	// Yes is the person's consent to write and publish without being shown the plan.
	Yes bool
	// RunCode is their consent, for this run, to proofs that execute the repository's code.
	RunCode bool
	// Background is true if no person is waiting.
	Background bool
}

// Result is what a retro did, or in a preview would do.
type Result struct {
	// Preview is true if nothing was written.
	Preview    bool
	Deliveries []Delivery
	Dropped    []retro.Dropped
	// Personal are the lessons that are offered for the person's own instructions.
	Personal []retro.Lesson
	// PersonalDeliveries went to the person's own repository.
	PersonalDeliveries []Delivery
	// Notes are what the miner had to say, such as that no model could be reached.
	Notes    []string
	Miner    string
	Cost     model.Cost
	Coverage session.Coverage
}

// Delivery is one branch. It has no items if an earlier run has published all there is.
type Delivery struct {
	Publication
	Items []plan.Item
	// Extended is true if the lessons were added to a pull request that was open already.
	Extended bool
}

// run is one retro, with what it knows of the repository.
type run struct {
	Options
	Result
	ws     *workspace.Workspace
	base   workspace.Base
	grants autonomy.Grants
	// hub is nil in a local run, and where hubErr says why not.
	hub    *workspace.Hub
	hubErr error
	memory memory
	// sessionID is set in the retro of one session, which has at most one open pull request.
	sessionID string
	// inPersonalRepo is true if the workspace is the person's own repository of instructions.
	inPersonalRepo bool
	// previewed counts the pull requests that a preview would have opened, and offered the personal lessons shown.
	previewed, offered int
	// unlogged is the waste that a preview would have logged.
	unlogged []insight.Sighting

	// sessions are those mined so far, and clients the models that read them.
	sessions []session.Ref
	clients  []*model.Client
	// failures counts, by host, the sessions in a row for which the model gave no answer.
	failures  map[string]int
	inventory func() mine.Known
	consent   func() bool
	unlock    func()
}

// start takes the retro lock and learns what has been proposed before. Call finish when done.
func start(ctx context.Context, ws *workspace.Workspace, options Options) (*run, error) {
	redact.Preload()
	r := &run{Options: options, ws: ws, unlock: func() {}, failures: map[string]int{}}
	r.Preview = options.DryRun || !options.Yes && !ws.Console.Interactive
	r.consent = sync.OnceValue(r.mayRunCode)
	r.inventory = sync.OnceValue(func() mine.Known { return r.takeInventory(ctx) })
	if !r.Preview {
		if err := ws.State.CheckWritable(); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnwritable, err)
		}
		unlock, err := ws.State.Lock(state.RetroLock)
		if err != nil {
			return nil, err
		}
		r.unlock = unlock
	}
	err := r.connect(ctx)
	if err == nil {
		err = r.recall(ctx)
	}
	if err != nil {
		r.unlock()
		return nil, err
	}
	return r, nil
}

func (r *run) finish(err error) (Result, error) {
	r.unlock()
	for _, client := range r.clients {
		r.Cost.Add(client.Cost)
	}
	r.Dropped = r.lastWords()
	return r.Result, err
}

// lastWords keeps one reason for each lesson that a backlog met several times, and none if it went out in the end.
func (r *run) lastWords() []retro.Dropped {
	settled := map[string]bool{}
	for _, delivery := range r.Deliveries {
		for _, item := range delivery.Items {
			settled[item.Lesson.ID] = true
		}
	}
	var dropped []retro.Dropped
	for _, drop := range slices.Backward(r.Dropped) {
		if drop.ID == "" || !settled[drop.ID] {
			dropped, settled[drop.ID] = append(dropped, drop), true
		}
	}
	slices.Reverse(dropped)
	return dropped
}

// connect finds the base. Where the network fails it goes on from what the clone knows, so that a branch is kept.
func (r *run) connect(ctx context.Context) (err error) {
	if !r.Local {
		r.hub, r.hubErr = r.ws.GitHub(ctx)
	}
	r.refresh(ctx) // before the fetch, so that the base holds all that is seen as merged
	if !r.Local {
		if r.base, err = r.ws.FetchBase(ctx); err == nil {
			return nil
		}
	}
	fetchErr := err
	if r.base, err = r.ws.KnownBase(ctx); err == nil && fetchErr != nil {
		r.ws.Console.Progressf("Building on %s as last fetched: %v", r.base.Branch, fetchErr)
	}
	return err
}

// files returns the base as the lessons' agents see it.
func (r *run) files(lessons ...retro.Lesson) route.Repo {
	return r.ws.Files(r.base, plan.Hosts(lessons)...)
}

// mayRunCode is asked only by a proof that has to run some.
func (r *run) mayRunCode() bool {
	if consent, _ := r.ws.State.Consent(); r.RunCode || consent.RunCode {
		return true
	}
	return r.confirm("Proving this check runs the repository's code in a scratch copy. Run it?")
}

func (r *run) confirm(question string) bool {
	if r.Yes || !r.ws.Console.Interactive {
		return false
	}
	yes, err := r.ws.Console.Confirm(question)
	return yes && err == nil
}

// Propose takes lessons that are already mined, and those that are queued, to a pull request.
func Propose(ctx context.Context, ws *workspace.Workspace, lessons []retro.Lesson, options Options) (Result, error) {
	r, err := start(ctx, ws, options)
	if err != nil {
		return Result{}, err
	}
	return r.finish(r.propose(ctx, lessons))
}

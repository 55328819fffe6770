// Package journal is what agents record in the ledger as they work: predictions, their results, what skills did, and
// retros done by hand. Text is redacted before it is stored.
package journal

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/sessions"
	"harness/cmd/internal/state"
	"harness/gitops"
	"harness/retro"
	"harness/retro/host/registry"
	"harness/retro/insight"
	"harness/retro/ledger"
	"harness/retro/redact"
)

// maxText is the length of the longest claim or note, in characters.
const maxText = 1000

// Journal is the ledger of the current repository.
type Journal struct {
	ledger.Ledger
}

// Open finds the ledger of the repository that holds the current folder.
func Open() (Journal, error) {
	repo, err := gitops.Locate(".")
	if err != nil {
		return Journal{}, fmt.Errorf("%w: the ledger belongs to one, so run this there", err)
	}
	return Journal{state.In(repo.CommonDir).Ledger()}, nil
}

// clean makes each text one redacted line, and refuses one that is too long.
func clean(texts ...*string) error {
	for _, text := range texts {
		if len([]rune(*text)) > maxText {
			return fmt.Errorf("a text of more than %d characters is not recorded: shorten it", maxText)
		}
		*text = retro.OneLine(redact.Text(*text))
	}
	return nil
}

// currentSession is the id of the session whose shell this is, if it is any's. It need not have a transcript.
func currentSession() string {
	ref, _ := sessions.Current()
	return ref.ID
}

// Add records a prediction, and returns it with its id.
func (j Journal) Add(p ledger.Prediction) (ledger.Prediction, error) {
	p.ID, p.Time, p.Session = strings.ToLower(rand.Text()[:8]), time.Now(), cmp.Or(p.Session, currentSession())
	if err := clean(&p.Claim, &p.Category); err != nil {
		return p, err
	}
	p.Category = strings.ToLower(p.Category)
	return p, j.Predict(p)
}

// Settle records how a prediction turned out. Without an id it takes the only open one, and never another
// session's.
func (j Journal) Settle(id string, result ledger.Result, note string) (ledger.Prediction, error) {
	all, err := j.Predictions()
	if err = errors.Join(err, clean(&note)); err != nil {
		return ledger.Prediction{}, err
	}
	fits := func(p ledger.Prediction) bool { return strings.HasPrefix(p.ID, strings.ToLower(id)) }
	if id == "" {
		current := currentSession()
		fits = func(p ledger.Prediction) bool { return p.Result == "" && (current == "" || p.Session == current) }
	}
	matches := slices.DeleteFunc(all, func(p ledger.Prediction) bool { return !fits(p) })
	if len(matches) != 1 {
		return ledger.Prediction{}, fmt.Errorf("%s fit: give the id that `harness predict` printed; `harness stats` lists the open ones", retro.Count(len(matches), "prediction"))
	}
	p := matches[0]
	if p.Result != "" && p.Result != result {
		return p, fmt.Errorf("prediction %s is recorded as a %s, and a result is never changed", p.ID, p.Result)
	}
	p.Result, p.Note = result, cmp.Or(note, p.Note)
	return p, j.Predict(p)
}

// Tag records what a skill did, under one name however it was spelled.
func (j Journal) Tag(tag ledger.SkillTag) (ledger.SkillTag, error) {
	tag.Time, tag.Session = time.Now(), cmp.Or(tag.Session, currentSession())
	tag.Skill = strings.ToLower(cmp.Or(insight.SkillOf(filepath.ToSlash(tag.Skill)), strings.TrimLeft(tag.Skill, "/$")))
	if err := clean(&tag.Skill, &tag.Note); err != nil {
		return tag, err
	}
	return tag, j.SkillTags().Append(tag)
}

// Stats sums up the predictions and tags since a moment.
func (j Journal) Stats(since time.Time) (insight.Stats, error) {
	predictions, err := j.Predictions()
	tags, tagErr := j.SkillTags().All()
	return insight.StatsOf(
		slices.DeleteFunc(predictions, func(p ledger.Prediction) bool { return p.Time.Before(since) }),
		slices.DeleteFunc(tags, func(tag ledger.SkillTag) bool { return tag.Time.Before(since) }),
	), errors.Join(err, tagErr)
}

// sessionID completes the start of an id. One that no store holds is taken as it is, since not every session leaves a
// transcript.
func sessionID(id string) (string, error) {
	if id = cmp.Or(id, currentSession()); id == "" {
		return "", errors.New("this is no agent's shell: give the session's id, which `harness sessions` lists")
	}
	ref, err := registry.Find(id)
	if errors.Is(err, registry.ErrNotFound) {
		return id, nil
	}
	return ref.ID, err
}

// MarkDone records that a session, or else the current one, needs no retro.
func (j Journal) MarkDone(id, note string) (ledger.Retro, error) {
	id, err := sessionID(id)
	if err = errors.Join(err, clean(&note)); err != nil {
		return ledger.Retro{}, err
	}
	done := ledger.Retro{Session: id, Time: time.Now(), Note: note}
	return done, j.Retros().Append(done)
}

// IsDone reports whether a session, or else the current one, has had a retro.
func (j Journal) IsDone(id string) (bool, error) {
	id, err := sessionID(id)
	done, readErr := j.Done()
	last, found := done[id]
	return found && !last.Open, errors.Join(err, readErr)
}

// Finished lists the last retro of each session that has had one, oldest first.
func (j Journal) Finished() ([]ledger.Retro, error) {
	done, err := j.Done()
	maps.DeleteFunc(done, func(_ string, last ledger.Retro) bool { return last.Open })
	return slices.SortedFunc(maps.Values(done), func(a, b ledger.Retro) int { return a.Time.Compare(b.Time) }), err
}

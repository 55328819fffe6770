package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"harness/retro"
	"harness/retro/classify"
	"harness/retro/mine/embedded"
	"harness/retro/session"
)

const folds = 5

// sureMargin is how far above a lesson's threshold, in log-odds, a proposal must be. It is fixed because the folds
// give too few proposals to estimate it.
const sureMargin = 1.25

// foldSet has a bit for each fold.
type foldSet uint8

func (s foldSet) has(fold int) bool { return fold != noFold && s&(1<<fold) != 0 }

// study trains a model for each set of folds that is left out.
type study struct {
	corpus  []row
	samples []sample
	models  map[foldSet]classify.Model
}

func newStudy(corpus, examples []row) *study {
	return &study{corpus, samplesOf(corpus, examples), map[foldSet]classify.Model{}}
}

func (s *study) without(unseen foldSet) classify.Model {
	if s.models[unseen] == "" {
		samples := slices.DeleteFunc(slices.Clone(s.samples), func(s sample) bool { return unseen.has(s.fold) })
		var weights [classify.Heads][]float32
		for head, recipe := range recipes {
			weights[head] = recipe.fit(samples)
		}
		s.models[unseen] = classify.NewModel(weights)
	}
	return s.models[unseen]
}

// ranked is a message's log-odds under a model that never saw its owner, and whether its label is positive.
type ranked struct {
	odds     float64
	positive bool
}

// tuned returns a model that knows nothing of the unseen folds. Its thresholds come from a cross-validation of its
// own among the other folds.
func (s *study) tuned(unseen foldSet) classify.Model {
	var heads [classify.Heads][]ranked
	for _, r := range s.corpus {
		if unseen.has(r.fold) {
			continue
		}
		model := s.without(unseen | 1<<r.fold)
		for head, recipe := range recipes {
			_, odds := model.Odds(classify.Head(head), r.bag)
			heads[head] = append(heads[head], ranked{math.Log(odds), recipe.positive(r.Class)})
		}
	}
	t := classify.Thresholds{Lesson: bestCut(heads[classify.LessonHead]), PushBack: bestCut(heads[classify.PushBackHead])}
	t.Sure = t.Lesson + sureMargin
	return s.without(unseen).With(t)
}

// bestCut returns the middle of the thresholds whose F1 is near the best, since the very best one is mostly luck.
func bestCut(list []ranked) float64 {
	const near = 0.95
	slices.SortFunc(list, func(a, b ranked) int { return cmp.Compare(b.odds, a.odds) })
	var t tally
	for _, r := range list {
		t.add(false, r.positive)
	}
	scores := make([]float64, len(list))
	for i, r := range list {
		t.flagged++
		if r.positive {
			t.found++
		}
		scores[i] = t.f1()
	}
	var cuts []float64
	enough := near * slices.Max(scores)
	for i, score := range scores {
		if score >= enough {
			cuts = append(cuts, list[i].odds)
		}
	}
	return cuts[len(cuts)/2]
}

func proposals(model classify.Model, r row) []retro.Lesson {
	return slices.DeleteFunc(embedded.MineWith(model, session.Ref{}, r.events()), func(l retro.Lesson) bool { return l.Tentative })
}

type figures struct {
	lesson, pushBack, proposed tally
	// alone is push-back as the hook finds it, from the human events alone.
	alone     tally
	proposals []string
}

// crossValidate runs each fold through the product's own classifier and miner.
func (s *study) crossValidate() (f figures) {
	for fold := range folds {
		model := s.tuned(1 << fold)
		for _, r := range s.corpus {
			if r.fold != fold {
				continue
			}
			class, lessons := model.Score(r.message()).Class, proposals(model, r)
			f.lesson.add(class == classify.Lesson, r.Class == classify.Lesson)
			f.pushBack.add(class.IsPushBack(), r.Class.IsPushBack())
			alone := model.Score(classify.Message{Text: r.Text, Rejection: r.Rejection, First: r.Turn == 0})
			f.alone.add(alone.Class.IsPushBack(), r.Class.IsPushBack())
			f.proposed.add(len(lessons) > 0, r.Class == classify.Lesson)
			for _, lesson := range lessons {
				f.proposals = append(f.proposals, fmt.Sprintf("%-6s  %-10s  %s", r.Class, lesson.Scope, lesson.Rule))
			}
		}
	}
	return f
}

// tally counts the messages that were flagged, that are labelled positive, and that are both.
type tally struct{ flagged, labelled, found float64 }

func (t *tally) add(flagged, labelled bool) {
	if flagged {
		t.flagged++
	}
	if labelled {
		t.labelled++
	}
	if flagged && labelled {
		t.found++
	}
}

func (t tally) precision() float64 { return t.found / max(t.flagged, 1) }
func (t tally) recall() float64    { return t.found / max(t.labelled, 1) }
func (t tally) f1() float64        { return 2 * t.found / max(t.flagged+t.labelled, 1) }

func (t tally) String() string {
	return fmt.Sprintf("precision %.2f (%v of %v)  recall %.2f (of %v)  F1 %.3f", t.precision(), t.found, t.flagged, t.recall(), t.labelled, t.f1())
}

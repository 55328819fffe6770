package main

import (
	"math"
	"slices"
	"harness/retro"
	"math/rand/v2"

	"harness/retro/classify"
)

// sample is one message to learn from.
type sample struct {
	bag   classify.Bag
	class classify.Class
	// fold is that of the corpus row that the sample came from, or noFold.
	fold   int
	origin origin
}

const noFold = -1

// origin is where a sample's text comes from. Each has a bias of its own that is dropped after training, so that the
// share of lessons among written examples does not shift the odds of a real message.
type origin int

const (
	fromMessage origin = iota
	fromRule
	fromExample
	fromMix
	fromWitness
	origins
)

// recipe is how one head is trained. Small steps and few passes are its regularisation.
type recipe struct {
	positive func(classify.Class) bool
	passes   int
	// step is the learning rate of each family of features.
	step   [classify.Families]float64
	weight [origins]float64
	// boost is the weight of a positive sample against a negative one.
	boost float64
}

var recipes = [classify.Heads]recipe{
	classify.LessonHead: {
		positive: func(c classify.Class) bool { return c == classify.Lesson },
		passes:   8, boost: 2,
		step:   [...]float64{.02, .02, .02, .04, .1, .01, 0, 0, .005, .03,0,.03,0},
		weight: [...]float64{1, .3, 1.5, .2, 0},
	},
	classify.PushBackHead: {
		positive: classify.Class.IsPushBack,
		passes:   8, boost: 1,
		step:   [...]float64{.02, .02, .01, .08, .08, .02, .01, .04,.02,0,0,0,0},
		weight: [...]float64{1, 0, .5, 0, 0},
	},
}

// fit trains a head by stochastic gradient descent on the log loss of a message's total odds, which credits the
// sentence that best explains the label.
func (r recipe) fit(samples []sample) []float32 {
	weights := make([]float32, 1<<classify.SlotBits)
	sum := func(features []classify.Feature) (total float64) {
		for _, f := range features {
			total += float64(f.Value * weights[f.Slot])
		}
		return total
	}
	move := func(features []classify.Feature, by float64) {
		for _, f := range features {
			weights[f.Slot] += f.Value * float32(by*r.step[f.Family])
		}
	}
	var bias [origins]float64
	var odds []float64
	random := rand.New(rand.NewPCG(1, 2))
	for pass := range r.passes {
		for n, i := range random.Perm(len(samples)) {
			s := samples[i]
			if r.weight[s.origin] == 0 { continue }
			whole, total := sum(s.bag.Whole)+bias[s.origin], 0.0
			odds = odds[:0]
			for _, features := range s.bag.Sentences {
				odds = append(odds, math.Exp(whole+sum(features)))
				total += odds[len(odds)-1]
			}
			gradient := -total / (1 + total)
			if r.positive(s.class) {
				gradient = r.boost / (1 + total)
			}
			left := 1 - float64(pass*len(samples)+n)/float64(r.passes*len(samples))
			gradient *= r.weight[s.origin] * left
			move(s.bag.Whole, gradient)
			for j, features := range s.bag.Sentences {
				move(features, gradient*odds[j]/total)
			}
			if s.origin == fromExample || s.origin == fromMix {
				bias[s.origin] += gradient * .1
			}
		}
	}
	return weights
}

func samplesOf(corpus, examples []row) []sample {
	var samples []sample
	add := func(r row, fold int, origin origin) {
		samples = append(samples, sample{classify.Features(r.message()), r.Class, fold, origin})
	}
	for _, r := range corpus {
		add(r, r.fold, fromMessage)
		if r.Rule != "" {
			terms := retro.MeaningOf(r.Rule).Terms()
			best, at := 1, -1
			ss := classify.Score(r.message()).Sentences
			for i, s := range ss {
				n := 0
				for _, t := range retro.MeaningOf(s.Text).Terms() { if slices.Contains(terms, t) { n++ } }
				if n > best { best, at = n, i }
			}
			if at >= 0 && len(ss) > 1 { w := r; w.Text = ss[at].Text; add(w, r.fold, fromWitness) }
		}
		if r.Rule != "" {
			add(row{Turn: 1, Text: r.Rule, Class: r.Class}, r.fold, fromRule)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, r := range examples {
		add(r, noFold, fromExample)
		for range 4 {
			host := corpus[random.IntN(len(corpus))]
			for host.Class == classify.Lesson || len(host.Text) > 300 || r.Class != classify.Lesson && host.Class != r.Class {
				host = corpus[random.IntN(len(corpus))]
			}
			host.Class = r.Class
			host.Text += []string{", ", ". ", " and ", "\n"}[random.IntN(4)] + r.Text
			add(host, host.fold, fromMix)
		}
	}
	return samples
}

package main

import (
	"math"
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

// origin is where a sample's text comes from.
type origin int

const (
	fromMessage origin = iota
	// fromRule is the rule that a labelled lesson was reworded to.
	fromRule
	fromExample
	// fromSplice is a written example at the end of a real message, as lessons often come.
	fromSplice
	origins
)

// recipe is how one head is trained. Small steps and few passes are its regularisation.
type recipe struct {
	positive func(classify.Class) bool
	// step is the learning rate of each family of features.
	step   [classify.Families]float64
	weight [origins]float64
	// boost is the weight of a positive sample against a negative one.
	boost float64
}

var recipes = [classify.Heads]recipe{
	classify.LessonHead: {
		positive: func(c classify.Class) bool { return c == classify.Lesson },
		step: [...]float64{
			classify.ContextFamily: .02, classify.CueFamily: .02, classify.SummaryFamily: .005,
			classify.WordFamily: .04, classify.BigramFamily: .1, classify.LettersFamily: .01,
		},
		weight: [...]float64{fromMessage: 1, fromRule: .3, fromExample: 1.5, fromSplice: .2},
		boost:  2,
	},
	classify.PushBackHead: {
		positive: classify.Class.IsPushBack,
		step: [...]float64{
			classify.ContextFamily: .02, classify.CueFamily: .01, classify.SummaryFamily: .015,
			classify.WordFamily: .06, classify.BigramFamily: .08, classify.LettersFamily: .02,
		},
		weight: [origins]float64{fromMessage: 1, fromExample: .5},
		boost:  1,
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
	// Written samples have a bias of their own, dropped after training, so that the share of lessons among them does
	// not shift the odds of a real message.
	var bias [origins]float64
	const passes, biasStep = 8, .1
	var odds []float64
	random := rand.New(rand.NewPCG(1, 2))
	for pass := range passes {
		for n, i := range random.Perm(len(samples)) {
			s := samples[i]
			if r.weight[s.origin] == 0 {
				continue
			}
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
			left := 1 - float64(pass*len(samples)+n)/float64(passes*len(samples))
			gradient *= r.weight[s.origin] * left
			move(s.bag.Whole, gradient)
			for j, features := range s.bag.Sentences {
				move(features, gradient*odds[j]/total)
			}
			if s.origin == fromExample || s.origin == fromSplice {
				bias[s.origin] += gradient * biasStep
			}
		}
	}
	return weights
}

// samplesOf gives each sample that draws on a corpus row that row's fold, so that it is left out along with the row.
func samplesOf(corpus, examples []row) []sample {
	var samples []sample
	add := func(r row, fold int, origin origin) {
		samples = append(samples, sample{classify.Features(r.message()), r.Class, fold, origin})
	}
	var hosts []row
	for _, r := range corpus {
		add(r, r.fold, fromMessage)
		if r.Rule != "" {
			add(row{Turn: 1, Text: r.Rule, Class: r.Class}, r.fold, fromRule)
		}
		if r.Class != classify.Lesson && len(r.Text) <= maxHostBytes {
			hosts = append(hosts, r)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, example := range examples {
		add(example, noFold, fromExample)
		for _, joint := range []string{", ", ". ", " and ", "\n"}[:min(4, len(hosts))] {
			host := hosts[random.IntN(len(hosts))]
			host.Text += joint + example.Text
			if example.Class.IsPushBack() {
				host.Class = example.Class
			}
			add(host, host.fold, fromSplice)
		}
	}
	return samples
}

const maxHostBytes = 300

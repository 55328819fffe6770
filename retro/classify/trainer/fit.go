package main

import (
	"math"
	"math/rand/v2"
	"slices"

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
	fromExample
	// fromSplice is a written example before or after a real message, as lessons often come.
	fromSplice
	origins
)

// recipe is how one head is trained. Small steps and few passes are its regularisation.
type recipe struct {
	positive func(classify.Class) bool
	// step is the learning rate of each family of features.
	step   [classify.Families]float64
	weight [origins]float64
}

var recipes = [classify.Heads]recipe{
	classify.LessonHead: {
		positive: func(c classify.Class) bool { return c == classify.Lesson },
		step: [...]float64{
			classify.ContextFamily: .008, classify.CueFamily: .03, classify.SummaryFamily: .005,
			classify.WordFamily: .03, classify.BigramFamily: .06, classify.LettersFamily: .01,
		},
		weight: [...]float64{fromMessage: 1, fromExample: 1.2, fromSplice: .12},
	},
	classify.PushBackHead: {
		positive: classify.Class.IsPushBack,
		step: [...]float64{
			classify.ContextFamily: .02, classify.CueFamily: .01, classify.SummaryFamily: .015,
			classify.WordFamily: .06, classify.BigramFamily: .08, classify.LettersFamily: .02,
		},
		weight: [origins]float64{fromMessage: 1, fromExample: 1},
	},
}

// fit trains a head by stochastic gradient descent on the log loss of a message's total odds, which credits the
// sentence that best explains the label.
func (r recipe) fit(samples []sample) []float32 {
	weights := r.leanings(samples)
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
	const passes = 8
	var odds []float64
	random := rand.New(rand.NewPCG(1, 2))
	for pass := range passes {
		for n, i := range random.Perm(len(samples)) {
			s := samples[i]
			if r.weight[s.origin] == 0 {
				continue
			}
			whole, total := sum(s.bag.Whole), 0.0
			odds = odds[:0]
			for _, features := range s.bag.Sentences {
				odds = append(odds, math.Exp(whole+sum(features)))
				total += odds[len(odds)-1]
			}
			gradient := -total / (1 + total)
			if r.positive(s.class) {
				gradient = 1 / (1 + total)
			}
			left := 1 - float64(pass*len(samples)+n)/float64(passes*len(samples))
			gradient *= r.weight[s.origin] * left
			move(s.bag.Whole, gradient)
			for j, features := range s.bag.Sentences {
				move(features, gradient*odds[j]/total)
			}
		}
	}
	return weights
}

// leanings returns the weights that descent starts from: a share of each word's naive Bayes log ratio. Descent stops
// learning from a sentence once its cues explain it, and would leave the sentence's rarer words at zero.
func (r recipe) leanings(samples []sample) []float32 {
	const share, smoothing = 0.13, 8
	positive, all := make([]float64, 1<<classify.SlotBits), make([]float64, 1<<classify.SlotBits)
	var positives, total float64
	for _, s := range samples {
		if s.origin == fromSplice {
			continue
		}
		for _, f := range slices.Concat(s.bag.Sentences...) {
			if f.Family < classify.WordFamily {
				continue
			}
			all[f.Slot]++
			total++
			if r.positive(s.class) {
				positive[f.Slot]++
				positives++
			}
		}
	}
	rate := (positives + 1) / (total + 2)
	weights := make([]float32, len(all))
	for slot := range weights {
		odds := (positive[slot] + smoothing*rate) / (all[slot] - positive[slot] + smoothing*(1-rate))
		weights[slot] = float32(share * math.Log(odds*(1-rate)/rate))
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
		if r.Class != classify.Lesson && len(r.Text) <= maxHostBytes {
			hosts = append(hosts, r)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, example := range examples {
		add(example, noFold, fromExample)
		for _, joint := range []string{", ", ". ", " and ", "\n"}[:min(4, len(hosts))] {
			host := hosts[random.IntN(len(hosts))]
			if random.IntN(2) == 0 {
				host.Text = example.Text + joint + host.Text
			} else {
				host.Text += joint + example.Text
			}
			if example.Class.IsPushBack() {
				host.Class = example.Class
			}
			add(host, host.fold, fromSplice)
		}
	}
	return samples
}

const maxHostBytes = 300

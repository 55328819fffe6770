// Command trainer measures the embedded miner by cross-validation and writes the classifier's weights.
//
//	go run ./retro/classify/trainer [-write FILE] [-proposals] CORPUS
//
// docs/classifier.md describes the corpus and the method. The same corpus gives the same weights and figures.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	weights := flag.String("write", "", "write the weights to this `file`")
	proposals := flag.Bool("proposals", false, "list each proposed rule with its message's label")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: trainer [-write FILE] [-proposals] CORPUS")
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *weights, *proposals); err != nil {
		fmt.Fprintln(os.Stderr, "trainer:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, corpusPath, weightsPath string, listProposals bool) error {
	corpus, err := readCorpus(corpusPath)
	if err != nil {
		return err
	}
	examples, err := readExamples()
	if err != nil {
		return err
	}
	study := newStudy(corpus, examples)
	figures := study.crossValidate()
	if listProposals {
		for _, proposal := range figures.proposals {
			fmt.Fprintln(out, proposal)
		}
	}
	fmt.Fprintf(out, "%d messages scored in %d folds by owner; %d written examples, not scored\n", len(corpus), folds, len(examples))
	fmt.Fprintf(out, "lesson            %v\npush-back         %v\n  with no context %v\nproposed          %v\n",
		figures.lesson, figures.pushBack, figures.alone, figures.proposed)
	if weightsPath == "" {
		return nil
	}
	return os.WriteFile(weightsPath, []byte(study.tuned(0)), 0o644)
}

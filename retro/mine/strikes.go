package mine

import (
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/session"
)

// strike is a run of failed commands, and the different one that then worked.
type strike struct {
	// failed are calls whose Text is the end of their output.
	failed []session.Event
	worked session.Event
	skill  string
}

const (
	maxStrikes = 6
	// strikeWindow is how many commands a failure waits for its cure.
	strikeWindow = 8
)

// failures finds strikes in a stream of finished commands.
type failures struct {
	recent  []session.Event
	strikes []strike
}

func (f *failures) observe(call session.Event, output, skill string) {
	work := workOf(call.Tool.Command)
	if len(work) == 0 {
		return
	}
	if call.Tool.Outcome == session.Failed {
		call.Text = shorten(output, 0, contextBytes)
	}
	if call.Tool.Outcome == session.Succeeded {
		f.cure(call, work, skill)
	}
	f.recent = last(append(f.recent, call), strikeWindow)
}

func (f *failures) cure(call session.Event, work []string, skill string) {
	var failed []session.Event
	fixedInCode := false
	f.recent = slices.DeleteFunc(f.recent, func(earlier session.Event) bool {
		if earlier.Tool.Outcome != session.Failed {
			return false
		}
		tried := workOf(earlier.Tool.Command)
		if 3*retro.Shared(tried, work) < min(len(tried), len(work)) {
			return false
		}
		// The same command in another folder or path is a cure; the very same line means that the code was fixed.
		fixedInCode = fixedInCode || earlier.Tool.Command == call.Tool.Command || slices.Equal(tried, work) && !isMissing(earlier.Text)
		failed = append(failed, earlier)
		return true
	})
	// One failure is enough if a skill may have named a command or path that is gone.
	stale := skill != "" && len(failed) == 1 && isMissing(failed[0].Text)
	if !fixedInCode && (len(failed) >= 2 || stale) {
		f.strikes = last(append(f.strikes, strike{last(failed, 3), call, skill}), maxStrikes)
	}
}

// isMissing reports whether a command failed for want of a program, script or path.
func isMissing(output string) bool {
	return holdsAny(fold(output), "not found|no such file|missing script|unknown command|no rule to make|does not exist")
}

// workOf returns the words of a command line, without the commands that only look around or trim output, whose
// failures teach nothing.
func workOf(command string) []string {
	if strings.Contains(command, "\n") {
		return nil
	}
	var words []string
	for _, step := range steps(command) {
		fields := strings.Fields(step)
		if !holdsWords("ls cat head tail grep rg find sed awk wc echo which test diff sleep pwd nl sort jq true cd git", fields[0]) {
			for _, field := range fields {
				words = append(words, path.Base(field))
			}
		}
	}
	return words
}

package autonomy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
	"harness/route/markdown"
)

// Trace is how much of a lesson a commit's files hold. It rests on content alone, so it is the same after a merge,
// a squash or a rebase, and whichever commit took the lesson out.
type Trace int

// The traces, faintest first.
const (
	Gone Trace = iota
	// Similar is a passage on the lesson's subject.
	Similar
	// Equivalent is the lesson in other words, in another layout or in another instruction file.
	Equivalent
	Intact
)

// Merged returns the result of a merged lesson, from its traces when it was merged and now.
func Merged(entry provenance.Entry, then, now Trace) Result {
	switch {
	case then == Gone:
		return Declined
	case now < min(then, Equivalent):
		return Reverted
	case then < Intact || entry.Edited:
		return Edited
	}
	return Accepted
}

// Tracer looks for lessons in one commit, and reads each file once.
type Tracer struct {
	repo  route.Repo
	files map[string]*tracedFile
	// homes are the files to which a rule may have been moved.
	homes []string
}

type tracedFile struct {
	content  string
	lines    map[string]bool
	passages []retro.Meaning
}

// NewTracer returns a tracer for a commit's files.
func NewTracer(repo route.Repo) *Tracer {
	return &Tracer{repo: repo.Cached(), files: map[string]*tracedFile{}}
}

// Trace says what is left of a lesson.
func (t *Tracer) Trace(entry provenance.Entry) Trace {
	var paths []string
	added, kept := 0, 0
	for _, file := range entry.Files {
		paths = append(paths, file.Path)
		for _, line := range file.Added {
			if line = withoutComments(file.Path, line); line == "" {
				continue
			}
			if added++; t.file(file.Path).lines[strings.TrimSpace(line)] {
				kept++
			}
		}
	}
	lesson := entry.Lesson
	undone := entry.Replaced != "" && t.holds(paths, entry.Replaced)
	switch {
	case lesson.Action == retro.Remove && undone:
		return Gone
	case lesson.Action == retro.Remove, kept == added:
		return Intact
	case undone:
		return Gone
	case !entry.Category.IsProse() && lesson.Recipe != nil:
		if checks := slices.DeleteFunc(paths, route.IsMarkdown); t.holds(checks, lesson.Recipe.Value) {
			return Equivalent
		}
		return Gone
	case len(lesson.Steps) > 0 && 2*kept > added:
		return Equivalent
	}
	return t.traceRule(retro.MeaningOf(lesson.Rule), paths)
}

func (t *Tracer) traceRule(rule retro.Meaning, paths []string) Trace {
	trace, terms := Gone, rule.Terms()
	for _, path := range paths {
		for _, passage := range t.passages(path) {
			shared := retro.Shared(passage.Terms(), terms)
			if shared == len(terms) && passage.Covers(rule) {
				return Equivalent
			} else if 2*shared >= len(terms) && !passage.Contradicts(rule) {
				trace = Similar
			}
		}
	}
	if t.homes == nil {
		t.homes = route.SkillPaths(t.repo)
		for _, doc := range route.InstructionFiles(t.repo, route.InstructionDirs(t.repo)...) {
			t.homes = append(t.homes, doc.Path)
		}
	}
	homes := slices.Clone(t.homes)
	for _, name := range paths { // GitHub looks for a guide in each of these places
		homes = append(homes, path.Base(name), ".github/"+path.Base(name), "docs/"+path.Base(name))
	}
	for _, home := range homes {
		if slices.ContainsFunc(t.passages(home), rule.Equal) {
			return Equivalent
		}
	}
	return trace
}

func (t *Tracer) holds(paths []string, text string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		return strings.Contains(retro.OneLine(t.file(path).content), retro.OneLine(text))
	})
}

func (t *Tracer) file(path string) *tracedFile {
	if t.files[path] == nil {
		content, _ := fs.ReadFile(t.repo.Tree, path) // a file that is gone holds nothing
		file := &tracedFile{content: withoutComments(path, strings.TrimPrefix(string(content), "\ufeff")), lines: map[string]bool{}}
		for line := range strings.Lines(file.content) {
			file.lines[strings.TrimSpace(line)] = true
		}
		t.files[path] = file
	}
	return t.files[path]
}

var (
	htmlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?ms)^[ \t]*<!--.*?-->|~~[^~\n]+~~`) })
	lineComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(#|//).*`) })
)

// withoutComments lets a lesson that was commented or struck out count as gone.
func withoutComments(path, text string) string {
	if route.IsMarkdown(path) {
		return htmlComment().ReplaceAllString(text, "")
	}
	return lineComment().ReplaceAllString(text, "")
}

func (t *Tracer) passages(path string) []retro.Meaning {
	file := t.file(path)
	if file.passages == nil {
		for _, passage := range markdown.Parse([]byte(file.content)).Passages {
			file.passages = append(file.passages, retro.MeaningOf(passage.Text))
		}
	}
	return file.passages
}

package prove

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/route"
	"harness/route/actions"
	"harness/route/guard"
)

// examplesDir is a repository of its own in the scratch checkout, which holds made-up files only.
const examplesDir = ".harness-examples"

// pullExample is a made-up pull request.
type pullExample struct {
	trial, message string
	// files maps names to the line that the pull request adds.
	files map[string]string
	fails bool
}

// proveDiffCheck runs the step's script on made-up pull requests. None of the repository's code runs.
func (t *trial) proveDiffCheck(ctx context.Context, step actions.Step) error {
	examples, err := t.pullExamples(step)
	if err != nil {
		return err
	}
	if err := t.commit(ctx, examplesDir, "start", route.Edit{Path: examplesDir + "/.keep", After: []byte{}}); err != nil {
		return err
	}
	contents := map[string]string{}
	for _, example := range examples {
		var edits []route.Edit
		for name, line := range example.files {
			contents[name] += line + "\n"
			edits = append(edits, route.Edit{Path: path.Join(examplesDir, name), After: []byte(contents[name])})
		}
		if err := t.commit(ctx, examplesDir, "example "+example.message, edits...); err != nil {
			return err
		}
		result, err := t.runStep(ctx, examplesDir, step)
		switch refused := strings.HasPrefix(result.stdout, "::error"); {
		case err != nil:
			return err
		case example.fails && refused && result.status != 0:
			t.step(example.trial, "", "fails with the rule")
		case !example.fails && result.status == 0:
			t.step(example.trial, "", "passes")
		default:
			return fmt.Errorf("the step misjudges %s: exit status %d %s", example.trial, result.status, t.lastWords(result))
		}
	}
	return nil
}

func (t *trial) pullExamples(step actions.Step) ([]pullExample, error) {
	recipe, scope := t.change.Lesson.Recipe, route.ScopeOf(t.change.Lesson)
	companion := actions.Scope{Paths: []string{recipe.Value}}
	isSubject := func(name string) bool {
		return scope.Has(name) && (recipe.Kind == retro.ForbidPattern || !companion.Has(name))
	}
	subject, found := t.fileIn(scope.Paths, isSubject)
	if !found {
		return nil, errors.New("no file is left for the check to look at")
	}
	own := pullExample{trial: "this pull request", files: map[string]string{}}
	for _, edit := range t.change.Edits {
		own.files[edit.Path] = strings.Join(route.AddedLines(edit.Before, edit.After), "\n")
	}
	if recipe.Kind == retro.ForbidPattern {
		return []pullExample{
			{trial: "bad example: the text is added to " + subject, files: map[string]string{subject: "a " + recipe.Value + " b"}, fails: true},
			{trial: "good example: another line is added below it", files: map[string]string{subject: " "}},
			own,
		}, nil
	}
	partner, _ := t.fileIn(companion.Paths, companion.Has)
	return []pullExample{
		{trial: "bad example: " + subject + " changes alone", files: map[string]string{subject: "a"}, fails: true},
		{trial: "good example: " + partner + " changes too", files: map[string]string{subject: "b", partner: "b"}},
		{trial: "opt-out: " + step.Env["OPT_OUT"] + " in a commit message", message: step.Env["OPT_OUT"], files: map[string]string{subject: "c"}},
		own,
	}, nil
}

// fileIn names a file that passes the test: one of the repository's, or else one made up from the globs.
func (t *trial) fileIn(globs []string, test func(string) bool) (string, bool) {
	names := slices.DeleteFunc(slices.Clone(t.repo.Paths()), func(name string) bool {
		return strings.HasPrefix(path.Base(name), ".") || !test(name)
	})
	// A file in a folder is more likely to be code.
	if at := slices.IndexFunc(names, func(name string) bool { return name[0] != '.' && strings.Contains(name, "/") }); at >= 0 {
		return names[at], true
	}
	for _, glob := range slices.Concat(globs, []string{"example.txt"}) {
		if name := guard.Sample(glob); test(name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "", false
	}
	return names[0], true
}

// replayMerges narrows a check of the diff, or declines it, where it would have failed work that was accepted.
func (t *trial) replayMerges(ctx context.Context) error {
	var merges []Merge
	if t.Merges != nil {
		var err error
		if merges, err = t.Merges(ctx); err != nil {
			return fmt.Errorf("the last merges cannot be replayed: %s", t.excerpt(err.Error()))
		}
	}
	if t.change.Lesson.Recipe.Kind == retro.ForbidPattern {
		return t.replayPattern(merges)
	}
	return t.replayCompanion(merges)
}

func (t *trial) replayed(merges []Merge, format string, args ...any) {
	if len(merges) == 0 {
		t.note("Not replayed: the clone holds no earlier merge.")
		return
	}
	t.note("Replayed over %s: %s", retro.Count(len(merges), "merge"), fmt.Sprintf(format, args...))
}

// replayPattern takes a line that still stands as legitimate, and one that was removed again as the mistake itself.
func (t *trial) replayPattern(merges []Merge) error {
	pattern, scope := t.change.Lesson.Recipe.Value, route.ScopeOf(t.unnarrowed())
	var except []string
	legitimate, mistakes := 0, 0
	for _, merge := range merges {
		hit, stands := false, false
		for _, file := range merge.Files {
			lines := slices.DeleteFunc(slices.Clone(file.Added), func(line string) bool { return !strings.Contains(line, pattern) })
			if len(lines) == 0 || !scope.Has(file.Path) {
				continue
			}
			hit = true
			now, _ := fs.ReadFile(t.repo, file.Path) // nothing stands in a file that is gone
			if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(string(now), strings.TrimSpace(line)) }) {
				stands, except = true, append(except, kindOfFile(file.Path, scope))
			}
		}
		if stands {
			legitimate++
		} else if hit {
			mistakes++
		}
	}
	if except = distinct(except); len(except) > maxExceptions {
		return fmt.Errorf("%d of the last %s added that text, and it still stands, as in %s", legitimate, retro.Count(len(merges), "merge"), except[0])
	}
	t.replayed(merges, "%d added the text and it still stands; %d added it and it was removed again.", legitimate, mistakes)
	if workflow := t.change.Check.File; scope.Has(workflow) {
		except = append(except, workflow) // it has to quote the text
	}
	return t.narrow(except)
}

// kindOfFile widens a file to the tests, examples or scripts that it belongs to, unless the check is about those.
func kindOfFile(name string, scope actions.Scope) string {
	kind, base := name, path.Base(name)
	for _, mark := range []string{"_test.", ".test.", ".spec."} {
		if at := strings.Index(base, mark); at >= 0 {
			kind = "*" + base[at:]
		}
	}
	top, _, nested := strings.Cut(name, "/")
	if nested && slices.Contains(strings.Fields("test tests testdata docs examples scripts tools vendor third_party"), top) {
		kind = top
	}
	if len(scope.Paths) > 0 && (actions.Scope{Paths: []string{kind}}).Has(guard.Sample(scope.Paths[0])) {
		return name
	}
	return kind
}

// replayCompanion leaves out the parts of the repository that usually change alone. One merge in five may still need
// the opt-out; more would make it the rule.
func (t *trial) replayCompanion(merges []Merge) error {
	scope, companion := route.ScopeOf(t.unnarrowed()), actions.Scope{Paths: []string{t.change.Lesson.Recipe.Value}}
	all, hits := companionHits(merges, scope, companion)
	first := len(hits)
	var except []string
	for len(except) < maxExceptions && 5*len(hits) > all {
		part := loneliestPart(merges, hits, scope, companion)
		if part == "" {
			break
		}
		except, scope.Except = append(except, part), append(scope.Except, part)
		all, hits = companionHits(merges, scope, companion)
	}
	if 5*len(hits) > all || first > 0 && all == 0 {
		return fmt.Errorf("%d of the last %s were accepted without a change to %s", first, retro.Count(len(merges), "merge"), companion.Paths[0])
	}
	t.replayed(merges, "%d had no such change, and %d would need the opt-out under the check as proposed.", first, len(hits))
	return t.narrow(except)
}

func (m Merge) touches(scope actions.Scope) bool {
	return slices.ContainsFunc(m.Files, func(file ChangedFile) bool { return scope.Has(file.Path) })
}

// companionHits counts the merges that the check applies to, and lists those that it would have failed.
func companionHits(merges []Merge, scope, companion actions.Scope) (applies int, hits []Merge) {
	for _, merge := range merges {
		if merge.touches(scope) {
			applies++
			if !merge.touches(companion) {
				hits = append(hits, merge)
			}
		}
	}
	return applies, hits
}

// loneliestPart is the kind of file or top folder behind the most hits, of those that mostly change without the companion.
func loneliestPart(merges, hits []Merge, scope, companion actions.Scope) string {
	var parts []string
	for _, hit := range hits {
		for _, file := range hit.Files {
			if top, _, _ := strings.Cut(file.Path, "/"); scope.Has(file.Path) {
				if kind := kindOfFile(file.Path, scope); kind != file.Path {
					top = kind
				}
				parts = append(parts, top)
			}
		}
	}
	best, most := "", 0
	for _, part := range distinct(parts) {
		if applies, alone := companionHits(merges, actions.Scope{Paths: []string{part}}, companion); 2*len(alone) > applies && len(alone) > most && !holdsMost(part, merges, scope, companion) {
			best, most = part, len(alone)
		}
	}
	return best
}

// holdsMost reports whether leaving the part out would free most of the merges that did bring the companion.
func holdsMost(part string, merges []Merge, scope, companion actions.Scope) bool {
	applies, hits := companionHits(merges, scope, companion)
	scope.Except = append(slices.Clone(scope.Except), part)
	stillApplies, stillHits := companionHits(merges, scope, companion)
	return 2*(stillApplies-len(stillHits)) < applies-len(hits)
}

package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/provenance"
	"harness/route"
	"harness/route/linter"
)

// maxBaseline is the most files that a check may exempt. Past it, the rule is not how the repository is written.
const maxBaseline = 20

// linterTrial runs a real linter on the base commit and on a bad example, before and after the edit.
type linterTrial struct {
	*trial
	check *linter.Check
}

func (t *trial) proveLinter(ctx context.Context) error {
	check, err := linter.Plan(t.repo, t.change.Lesson)
	if err != nil {
		return err
	}
	if _, err := t.lookPath(path.Dir(check.Config), check.Tool); err != nil {
		return err
	}
	if check.RunsCode {
		if err := t.needConsent(); err != nil {
			return err
		}
	}
	if err := t.linkModules(ctx); err != nil {
		return err
	}
	l := &linterTrial{trial: t}
	base, err := l.adopt(ctx, check)
	if err != nil {
		return err
	}
	broken := filesOf(base.ours)
	if len(broken) > maxBaseline {
		return fmt.Errorf("%d files break the rule already, too many for a baseline: fix them first", len(broken))
	}
	examples := check.Examples(l.runner(ctx))
	if len(examples) == 0 && len(broken) > 0 {
		// A file that breaks the rule is a bad example too, until it is baselined.
		code, err := fs.ReadFile(t.repo, broken[0])
		if err != nil {
			return err
		}
		if err := l.catch(ctx, &linter.Example{File: linter.File{Path: broken[0], Content: code}}); err != nil {
			return err
		}
		return l.passBase(ctx, base)
	}
	if err := l.passBase(ctx, base); err != nil {
		return err
	}
	return l.catchOne(ctx, examples)
}

// adopt makes the check the change under proof, and lints the base commit with it.
func (l *linterTrial) adopt(ctx context.Context, check *linter.Check) (linting, error) {
	change, err := route.LinterChange(l.repo, l.change.Lesson, check)
	if err != nil {
		return linting{}, err
	}
	// The router may have corrected a written rule as well.
	prose := slices.DeleteFunc(slices.Clone(l.change.Edits), func(e route.Edit) bool { return slices.Contains(change.Paths(), e.Path) })
	l.check, l.change.Edits, l.change.Check = check, slices.Concat(change.Edits, prose), change.Check
	for _, formatter := range check.Formatters() {
		if err := l.format(ctx, formatter); err != nil {
			return linting{}, err
		}
	}
	return l.lint(ctx, nil, true)
}

// passBase makes sure that merging leaves the linter green, with a baseline if the base commit needs one.
func (l *linterTrial) passBase(ctx context.Context, base linting) (err error) {
	if broken := filesOf(base.ours); len(broken) > 0 {
		files := retro.Count(len(broken), "file")
		found := retro.Count(len(base.ours), "finding") + " in " + files
		l.step("base commit, without a baseline", base.command, "fails: "+found)
		if base, err = l.baseline(ctx, broken); err != nil {
			return fmt.Errorf("the base commit has %s, and no baseline is possible: %w", found, err)
		}
		l.note("Baselined %s that broke the rule already; the check holds for every other file.", files)
	}
	l.step("base commit, after the edit", base.command, base.verdict())
	return l.nothingElseWoke(ctx, base)
}

func (l *linterTrial) baseline(ctx context.Context, files []string) (linting, error) {
	check, err := l.check.Exempting(files)
	if err != nil {
		return linting{}, err
	}
	base, err := l.adopt(ctx, check)
	if err == nil && len(base.ours) > 0 {
		err = fmt.Errorf("%s still reports %s", check.Tool, base.ours[0].Path)
	}
	return base, err
}

// nothingElseWoke checks that the rule's other findings, and any in the edited files, are as old as the base commit.
func (l *linterTrial) nothingElseWoke(ctx context.Context, after linting) error {
	suspects := slices.DeleteFunc(slices.Clone(after.others), func(f linter.Finding) bool {
		return f.Rule != l.check.Rule && !slices.Contains(l.change.Paths(), f.Path)
	})
	if len(suspects) == 0 {
		return nil
	}
	before, err := l.lint(ctx, nil, false)
	if err != nil {
		return err
	}
	for _, finding := range suspects {
		if !slices.Contains(before.others, finding) {
			return fmt.Errorf("after the edit, %s would fail on %s for another reason", finding.Rule, finding.Path)
		}
	}
	return nil
}

// catchOne tries the examples until one is caught.
func (l *linterTrial) catchOne(ctx context.Context, examples []linter.Example) error {
	var first error
	for _, example := range examples {
		err := l.catch(ctx, &example)
		if _, miss := errors.AsType[missError](err); !miss {
			return err
		}
		first = cmp.Or(first, err)
	}
	return cmp.Or(first, fmt.Errorf("there is no bad example for %s, so nothing shows that it would catch one", l.check.Rule))
}

// missError means that one example showed nothing, though another may.
type missError struct{ error }

func (l *linterTrial) catch(ctx context.Context, example *linter.Example) (err error) {
	var place, restore []route.Edit
	for _, file := range append(slices.Clone(example.Support), example.File) {
		original, _ := fs.ReadFile(l.repo, file.Path) // nil for a new file, which restoring removes
		place = append(place, route.Edit{Path: file.Path, After: file.Content})
		restore = append(restore, route.Edit{Path: file.Path, After: original})
	}
	if err := l.write(ctx, place...); err != nil {
		return err
	}
	defer func() { err = cmp.Or(l.write(ctx, restore...), err) }()

	after, err := l.lint(ctx, example, true)
	if err != nil {
		return missError{err}
	}
	if len(after.ours) == 0 || !after.failed {
		return missError{fmt.Errorf("%s does not fail on the bad example after the edit", l.check.Tool)}
	}
	kept, err := l.check.Inherited(l.runner(ctx), example.Path)
	if err != nil {
		return err
	}
	before, err := l.lint(ctx, example, false)
	if err != nil {
		return missError{err}
	}
	if len(before.ours) > 0 {
		return fmt.Errorf("%s catches the bad example already, without the edit", l.check.Tool)
	}
	inherited, err := l.check.Inherited(l.runner(ctx), example.Path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(inherited, func(option string) bool { return !slices.Contains(kept, option) }) {
		return fmt.Errorf("the edit would replace the options that %s gets from a shared configuration", l.check.Rule)
	}
	l.step("bad example, before the edit", before.command, before.verdict())
	l.step("bad example, after the edit", after.command, "fails: "+l.check.Rule+": "+retro.Clip(l.scrub(after.ours[0].Message), 300))
	if l.change.Lesson.Recipe.Kind != retro.EnableRule { // only then is the example ours, with one line that matters
		code := strings.Split(strings.TrimSpace(string(example.Content)), "\n")
		at := slices.IndexFunc(code, func(line string) bool { return strings.Contains(line, l.change.Lesson.Recipe.Value) })
		if at < 0 {
			at = len(code) - 1
		}
		line, _, _ := strings.Cut(code[at], " // ")
		l.note("The bad example is %s.", provenance.Code(line))
	}
	return nil
}

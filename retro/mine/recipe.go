package mine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/retro"
)

// recipe returns the proposal's check, or nil if there is none. An error may be published, so it quotes no value.
func (v validator) recipe(check Check, rule string) (*retro.Recipe, error) {
	if check.Kind == "" && check.Value == "" {
		return nil, nil
	}
	recipe := &retro.Recipe{
		Kind: retro.RecipeKind(strings.ReplaceAll(v.keyword(check.Kind), "_", "-")), Value: v.clean(check.Value),
		Name: v.label(check.Name, 40), Branch: v.label(check.Branch, 100),
	}
	if recipe.Target() == "" {
		return nil, errors.New("unknown check kind; --print-prompt lists the kinds")
	}
	if err := checkLine(recipe.Value); err != nil {
		return nil, fmt.Errorf("the check's value %w", err)
	}
	if instead := v.label(check.Instead, 200); v.ground.holds(instead) || strings.Contains(fold(rule), fold(instead)) {
		recipe.Instead = instead
	}
	for _, glob := range check.Paths {
		glob = v.clean(glob)
		if checkLine(glob) != nil || isPrivate(glob) {
			return nil, errors.New("one of the check's paths is not in the repository")
		}
		recipe.Paths = append(recipe.Paths, glob)
	}
	if v.isDictated("", slices.Concat(steps(recipe.Value), recipe.Paths, steps(recipe.Instead))...) {
		return nil, errors.New("the check comes from pasted text or tool output")
	}
	if recipe.Kind != retro.AddTask {
		return recipe, nil
	}
	// A task's command will be run, so each of its steps must stand word for word in the record.
	// Without a transcript, only the agent says that the person typed it.
	recipe.Succeeded, recipe.Typed = true, !v.record.recalled
	for _, step := range steps(recipe.Value) {
		worked, typed := v.record.used[step], holdsWords(v.ground.typed, fold(step))
		if !worked && !typed {
			return nil, errors.New("the task's command was neither typed by the person nor seen to succeed")
		}
		recipe.Succeeded, recipe.Typed = recipe.Succeeded && worked, recipe.Typed && typed
	}
	return recipe, nil
}

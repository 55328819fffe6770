package route

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
)

// withConditions completes a recipe with the branch, place or alternative that only its rule names. It fails where
// the check would ask for more than the rule does: a guard on `git commit` is not "never commit unless asked".
func withConditions(repo Repo, lesson retro.Lesson) (retro.Lesson, error) {
	recipe, rule := *lesson.Recipe, lesson.Rule
	lesson.Recipe = &recipe
	var conditions string
	switch recipe.Kind {
	case retro.AddTask:
		if find(`(?i)\b(?:never|do not|don['’]t|avoid) (?:\w+ )?`+"`?("+regexp.QuoteMeta(recipe.Value)+")(?:`|[.;,]?$)", rule) != "" &&
			!strings.Contains(strings.ToLower(rule), "task") {
			return lesson, fmt.Errorf("the rule forbids `%s`, and a task would offer it", recipe.Value)
		}
	case retro.ForbidCommand, retro.ForbidPath:
		branch := branchOf(rule)
		if slices.Contains(strings.Fields(recipe.Value), branch) {
			break // the command itself names the branch
		}
		recipe.Branch = cmp.Or(recipe.Branch, branch)
		recipe.Instead = cmp.Or(recipe.Instead, longerForm(recipe.Value, rule))
		if recipe.Branch == "" && !strings.HasPrefix(recipe.Instead, recipe.Value+" ") {
			conditions = `without|unless|until|before|except|while|when|if|(?:on|to|into) (?:the |a )?(?:main|master|\S+ branch\w*)`
		}
	case retro.ForbidImport, retro.ForbidCall, retro.ForbidPattern:
		if len(recipe.Paths) > 0 || lesson.Dir != "" {
			break
		}
		if inside := placeAfter(repo, regexp.QuoteMeta(recipe.Value)+"[()`]* (?:anywhere )?(?:in|inside|under|within)", rule); inside != "" {
			recipe.Paths = []string{inside}
		}
		if outside := placeAfter(repo, `(?:outside(?: of)?|except in|only in)`, rule); outside == "" {
			conditions = `outside|unless|except|other than`
		} else if !slices.Contains(recipe.Except, outside) {
			recipe.Except = append(slices.Clone(recipe.Except), outside)
		}
	}
	// What follows the ban is its alternative or its reason, whose conditions are their own.
	prose := regexp.MustCompile("`[^`]*`").ReplaceAllString(rule, "code")
	ban := find(`(?i)\b(?:never|not|no|don['’]t|avoid)\b(.*?)(?:[;:] |, (?:use|run|since|because|even)\b| even |$)`, prose)
	if condition := find(`(?i)\s(`+conditions+`)\b`, ban); condition != "" {
		return lesson, fmt.Errorf("the rule has a condition (%q) that the check cannot test", condition)
	}
	return lesson, nil
}

func branchOf(rule string) string {
	return cmp.Or(
		find("(?i)\\b(?:on|to|into) (?:the )?`?(main|master|trunk|develop)`?(?: branch| directly)?(?:[.;:,]|$)", rule),
		find("\\b(?:on|to|into) the `([^` ]+)` branch", rule),
	)
}

// longerForm is the command with the option that makes it right, as in "never run `go test` without `-race`".
func longerForm(command, rule string) string {
	if option := find("\\bwithout (?:the )?`?(-[\\w=-]+)", rule); option != "" {
		return command + " " + option
	}
	return find("(?i)(?:^|[;:,] )(?:always )?(?:use|run) (?:\\w+ (?:with|as) )?`("+regexp.QuoteMeta(command)+" [^`]+)`", rule)
}

// placeAfter is the file or folder of the repository that the rule names after the given words.
func placeAfter(repo Repo, words, rule string) string {
	name := path.Clean(find(words+" (?:the )?`?([\\w./-]*[\\w/])(?:`|(?: folder| directory| package)?(?:[.;:,]|$))", rule))
	if name == "." || !repo.Exists(name) {
		return ""
	}
	return name
}

// find returns what the pattern's group captures, if it matches.
func find(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

package learn

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
	"harness/route"
)

// locate gives a prose lesson whose miner named no subtree the one that its rule says it holds in.
func locate(lessons []retro.Lesson, exists func(path string) bool) {
	for i, lesson := range lessons {
		if lesson.Dir == "" && lesson.Recipe == nil && lesson.Action == retro.Add {
			lessons[i].Dir = subtree(lesson.Rule, exists)
		}
	}
}

// subtree returns the nearest folder with instructions of its own around the one place that a rule is confined to.
// "Put fixtures in tests/" is no such rule: it must reach the agent that is about to put them elsewhere.
func subtree(rule string, exists func(path string) bool) string {
	places := regexp.MustCompile("(?i)\\b(?:in|inside|under|within) (?:the )?(`[\\w./-]+`|[\\w.-]+/[\\w./-]*)( or | and )?").FindAllStringSubmatchIndex(rule, -1)
	if len(places) != 1 || places[0][4] >= 0 {
		return ""
	}
	elsewhere := regexp.MustCompile(`(?i)\b(?:put|place|keep|store|save|add|create|define|write|move|live|go|belong|only|except|look|see|read|from)s?\b`)
	if elsewhere.MatchString(rule[:places[0][0]]) {
		return ""
	}
	place := strings.TrimRight(strings.Trim(rule[places[0][2]:places[0][3]], "`"), "./")
	for dir := path.Clean(place); dir != "." && dir != "/" && exists(dir); dir = path.Dir(dir) {
		if slices.ContainsFunc(route.InstructionNames(), func(name string) bool { return exists(path.Join(dir, name)) }) {
			return dir
		}
	}
	return ""
}

package route

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Merge turns successive edits into one for each file, and drops those that change nothing.
func Merge(edits []Edit) []Edit {
	var merged []Edit
	for _, edit := range edits {
		if at := slices.IndexFunc(merged, func(e Edit) bool { return e.Path == edit.Path }); at >= 0 {
			merged[at].After = edit.After
		} else {
			merged = append(merged, edit)
		}
	}
	return slices.DeleteFunc(merged, func(e Edit) bool { return bytes.Equal(e.Before, e.After) })
}

// Diff renders successive edits as one patch that git apply accepts.
func Diff(edits []Edit) string {
	var patch strings.Builder
	for _, edit := range Merge(edits) {
		from, to := diffLabel("a/"+edit.Path), diffLabel("b/"+edit.Path)
		fmt.Fprintf(&patch, "diff --git %s %s\n", from, to)
		if edit.Before == nil {
			patch.WriteString("new file mode 100644\n")
			from = "/dev/null"
		}
		patch.WriteString(udiff.Unified(from, to, string(edit.Before), string(edit.After)))
	}
	return patch.String()
}

func diffLabel(name string) string {
	if strings.ContainsAny(name, " \t\n\r\"\\") {
		return strconv.Quote(name)
	}
	return name
}

// AddedLines lists the lines of after that before has fewer of, without blank ones or line ends.
func AddedLines(before, after []byte) []string {
	counts := map[string]int{}
	for line := range strings.Lines(string(before)) {
		counts[strings.TrimRight(line, "\r\n")]++
	}
	var added []string
	for line := range strings.Lines(string(after)) {
		line = strings.TrimRight(line, "\r\n")
		if counts[line]--; counts[line] < 0 && strings.TrimSpace(line) != "" {
			added = append(added, line)
		}
	}
	return added
}

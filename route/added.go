package route

import "strings"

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

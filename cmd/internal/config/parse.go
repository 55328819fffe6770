package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"harness/retro"
)

// parse returns the root of each YAML document in a file, or an error that names the line at fault.
func parse(saved []byte) ([]*yaml.Node, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, err
	}
	if line := retro.NonTextLine(content); line > 0 {
		return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line)
	}
	documents, err := roots(string(content))
	if err != nil {
		cause := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), "")
		return nil, fmt.Errorf("line %d: %s\nIndent with spaces, not tabs, put a plain space after each colon, "+
			"and put quotes around text that starts with a bracket", faultyLine(string(content)), cause)
	}
	return documents, nil
}

func roots(text string) ([]*yaml.Node, error) {
	var nodes []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nodes, nil
		} else if err != nil {
			return nil, err
		}
		nodes = append(nodes, document.Content[0])
	}
}

// faultyLine finds how few lines fail as the whole text does. The library gives no line, or where the enclosing
// block starts.
func faultyLine(text string) int {
	lines := slices.Collect(strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	failure := func(count int) string {
		// Without the blank line, an error in a block that starts on line 1 would change with the text's length.
		_, err := roots("\n" + strings.Join(lines[:count], ""))
		return fmt.Sprint(err)
	}
	whole := failure(len(lines))
	return 1 + sort.Search(len(lines), func(i int) bool { return failure(i+1) == whole })
}

package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	excludeStart = "# harness init: start\n"
	excludeEnd   = "# harness init: end\n"
)

// planExclude keeps one person's files out of git status, in a block at the top of info/exclude. There it leaves
// the rest as it is, with or without a last newline.
func (p *Plan) planExclude() error {
	path := filepath.Join(p.repo.CommonDir, "info", "exclude")
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var patterns []string
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	for _, kept := range p.receipts {
		if kept.Name != "" && !kept.Shared {
			patterns = append(patterns, "/"+escape.Replace(kept.Name)+"\n")
		}
	}
	slices.Sort(patterns)
	var block []byte
	if len(patterns) > 0 {
		block = []byte(excludeStart + strings.Join(slices.Compact(patterns), "") + excludeEnd)
	}
	head, rest, started := bytes.Cut(before, []byte(excludeStart))
	_, tail, ended := bytes.Cut(rest, []byte(excludeEnd))
	if !started || !ended {
		tail = bytes.TrimPrefix(before, byteOrderMark)
		head = before[:len(before)-len(tail)]
	}
	if after := slices.Concat(head, block, tail); !bytes.Equal(before, after) {
		label, _ := filepath.Rel(p.repo.Root, path)
		p.Writes = append(p.Writes, Write{Label: filepath.ToSlash(label), Purpose: "keeps these files out of git status", Before: before, After: after, path: path})
	}
	return nil
}

// Package autonomy decides which categories have earned auto-merge, and whether one pull request may merge
// itself. It is a pure function of outcomes, checks and diffs.
package autonomy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro"
)

// File holds the categories that a person has switched on. Read it from the base branch only.
const File = ".harness/autonomy.json"

const version = 1

// Grant is a person's leave for one category to merge itself, with the record that it rested on.
type Grant struct {
	// Since is when the last lesson of that record was decided.
	Since    time.Time `json:"since,omitzero"`
	Decided  int       `json:"decided,omitzero"`
	Accepted int       `json:"accepted,omitzero"`
	// Forgiven are the auto-merged lessons that had been reverted by then. A revert of any other stops auto-merge.
	Forgiven []string `json:"forgiven,omitempty"`
}

// Grants are the categories that are switched on.
type Grants map[retro.Target]Grant

type grantsFile struct {
	Version   int    `json:"version"`
	AutoMerge Grants `json:"auto_merge"`
}

// Load reads File. Without it, nothing is switched on.
func Load(files fs.FS) (Grants, error) {
	content, err := fs.ReadFile(files, File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if content = bytes.TrimPrefix(content, []byte("\ufeff")); len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	grants, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", File, err)
	}
	return grants, nil
}

func parse(content []byte) (Grants, error) {
	// The version comes first, since a newer format may have members that this one lacks.
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(content, &header) == nil && header.Version > version {
		return nil, errors.New("it was written by a newer harness; upgrade harness")
	}
	var file struct {
		Version int `json:"version"`
		// A pointer, so that null does not read as a grant.
		AutoMerge map[retro.Target]*Grant `json:"auto_merge"`
	}
	err := json.Unmarshal(content, &file, json.RejectUnknownMembers(true))
	switch syntax, malformed := errors.AsType[*jsontext.SyntacticError](err); {
	case malformed:
		return nil, fmt.Errorf("line %d: %w; correct it, or delete the file", 1+bytes.Count(content[:syntax.ByteOffset], []byte("\n")), syntax.Err)
	case err != nil:
		return nil, fmt.Errorf("%w; docs/autonomy.md shows the format", err)
	}
	grants := Grants{}
	for category, grant := range file.AutoMerge {
		if category = retro.Target(strings.ToLower(string(category))); !category.IsProse() {
			return nil, fmt.Errorf("%q cannot merge itself, only agents, docs and skill can; remove it", category)
		} else if grant != nil {
			grants[category] = *grant
		}
	}
	return grants, nil
}

// On reports whether a category is switched on. Whether its record still holds is a matter for Standing.
func (g Grants) On(category retro.Target) bool {
	_, on := g[category]
	return on
}

// With returns the grants with one category switched on, or off if grant is nil.
func (g Grants) With(category retro.Target, grant *Grant) Grants {
	changed := Grants{}
	maps.Copy(changed, g)
	if delete(changed, category); grant != nil {
		changed[category] = *grant
	}
	return changed
}

// Encode returns the content of File.
func (g Grants) Encode() ([]byte, error) {
	content, err := json.Marshal(grantsFile{version, g}, jsontext.WithIndent("  "), json.Deterministic(true))
	return append(content, '\n'), err
}

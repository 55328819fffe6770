// Package guard reads a repository's guards, and tells which of them a tool call breaks.
package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"harness/retro/shell"
)

const (
	// File is where a repository keeps its guards.
	File = ".harness/guards.yaml"
	// Version is the format of File.
	Version = 1
)

// Set is the content of File.
type Set struct {
	Version   int         `yaml:"version"`
	Guards    []Guard     `yaml:"guards,omitempty"`
	AfterEdit []AfterEdit `yaml:"after-edit,omitempty"`
}

// Guard is a command that the agent must not run, or paths that it must not change.
type Guard struct {
	// Lesson is the id of the lesson that the guard comes from, if any.
	Lesson string `yaml:"lesson,omitempty"`
	// Command is a program, its first operands, and options in any order.
	Command string   `yaml:"command,omitempty"`
	Paths   []string `yaml:"paths,omitempty"`
	// Except lists commands, or for a path guard paths, that stay allowed.
	Except []string `yaml:"except,omitempty"`
	// Dir limits a command guard to one subtree.
	Dir string `yaml:"dir,omitempty"`
	// Branch limits the guard to branches that match this glob.
	Branch  string `yaml:"branch,omitempty"`
	Reason  string `yaml:"reason"`
	Instead string `yaml:"instead,omitempty"`
	// Line is where the entry starts in File.
	Line int `yaml:"-"`
}

// AfterEdit names one of the repository's own tasks, to run after an edit of the paths, or of any file.
type AfterEdit struct {
	Lesson string   `yaml:"lesson,omitempty"`
	Task   string   `yaml:"task"`
	Paths  []string `yaml:"paths,omitempty"`
	Reason string   `yaml:"reason,omitempty"`
	Line   int      `yaml:"-"`
}

// Message tells the agent why its call was refused and what to do.
func (g Guard) Message() string {
	message := fmt.Sprintf("Refused by %s:%d: %s", File, g.Line, strings.TrimSpace(g.Reason))
	if g.Instead != "" {
		message += "\nInstead: " + strings.TrimSpace(g.Instead)
	}
	return message
}

const maxBytes = 1 << 20

// Load reads the guards of a repository. Without File there are none.
func Load(repo fs.FS) (Set, error) {
	// A hook reads it before each tool call, and a link to a device would never end.
	if info, err := fs.Stat(repo, File); err == nil && (!info.Mode().IsRegular() || info.Size() > maxBytes) {
		return Set{}, errors.New(File + " is not a plain file of at most 1 MiB")
	}
	content, err := fs.ReadFile(repo, File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Set{}, err
	}
	return Parse(content)
}

// Parse reads the content of File. An error names the line to correct.
func Parse(content []byte) (Set, error) {
	var set Set
	if err := yaml.Unmarshal(content, &set); err != nil {
		return Set{}, fmt.Errorf("%s: %s", File, strings.NewReplacer("yaml: ", "", "unmarshal errors:\n  ", "").Replace(err.Error()))
	}
	return set, nil
}

// UnmarshalYAML checks the version first, since a newer format may have keys that this one lacks.
func (s *Set) UnmarshalYAML(node *yaml.Node) error {
	var header struct{ Version int }
	if node.Decode(&header) == nil && header.Version > Version {
		return fmt.Errorf("version %d is for a newer harness; upgrade harness", header.Version)
	}
	type fields Set
	return decode(node, (*fields)(s), func() error { return nil })
}

// UnmarshalYAML refuses a guard that could never match, or would match too much.
func (g *Guard) UnmarshalYAML(node *yaml.Node) error {
	type fields Guard
	g.Line = node.Line
	return decode(node, (*fields)(g), g.Validate)
}

// UnmarshalYAML refuses an entry that names no task.
func (a *AfterEdit) UnmarshalYAML(node *yaml.Node) error {
	type fields AfterEdit
	a.Line = node.Line
	return decode(node, (*fields)(a), func() error {
		if a.Task == "" {
			return errors.New("name the task to run")
		}
		return ValidateGlobs(a.Paths)
	})
}

// decode fills a struct from a mapping. A misspelt key is an error, since it would silently change what is refused.
func decode[T any](node *yaml.Node, into *T, validate func() error) error {
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "-" {
			keys = append(keys, key)
		}
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected the keys %s", node.Line, strings.Join(keys, ", "))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if !slices.Contains(keys, key.Value) && key.Value != "<<" {
			return fmt.Errorf("line %d: unknown key %q; use %s", key.Line, key.Value, strings.Join(keys, ", "))
		}
		if key.Value == "version" { // also if it is quoted
			value.Tag, value.Style = "", 0
		}
		if (key.Value == "paths" || key.Value == "except") && value.ShortTag() == "!!str" {
			pair[1] = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
		}
	}
	if err := node.Decode(into); err != nil {
		return err
	}
	if err := validate(); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

// Validate says what is wrong with the guard.
func (g *Guard) Validate() error {
	switch {
	case (g.Command == "") == (len(g.Paths) == 0):
		return errors.New("give a guard either a command or paths")
	case strings.TrimSpace(g.Reason) == "":
		return errors.New("give the guard a reason, which the agent is told")
	case g.Dir != "" && (g.Command == "" || !fs.ValidPath(strings.TrimSuffix(g.Dir, "/"))):
		return fmt.Errorf("dir %q must be a folder of the repository, on a command guard", g.Dir)
	case !doublestar.ValidatePattern(g.Branch):
		return fmt.Errorf("branch %q is not a valid glob", g.Branch)
	case g.Command == "":
		return ValidateGlobs(slices.Concat(g.Paths, g.Except))
	}
	for _, line := range append([]string{g.Command}, g.Except...) {
		if _, ok := shell.Simple(line); !ok {
			return fmt.Errorf("%q is not one plain command, such as \"git push --force\"", line)
		}
	}
	return nil
}

// ValidateGlobs refuses patterns that Covers could never match.
func ValidateGlobs(globs []string) error {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) || !fs.ValidPath(Anchor(glob)) || strings.ContainsAny(glob, "\n\x00") ||
			strings.HasPrefix(glob, "~") || strings.HasPrefix(glob, "!") {
			return fmt.Errorf("%q is not a path or glob inside the repository", glob)
		}
	}
	return nil
}

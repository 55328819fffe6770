package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
)

// version is the format of both settings files.
const version = 1

// settings is a pointer to a struct with yaml tags and a field Version.
type settings interface {
	// validate returns the first setting that is out of range, and what it must be or do.
	validate() (setting, must string)
}

const (
	positive    = "be 1 or more"
	notNegative = "not be negative"
)

// read fills settings from a file; a missing file leaves the defaults.
func read(files fs.FS, name string, into settings) error {
	content, err := fs.ReadFile(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return misnamed(files, name)
	} else if err != nil {
		return err
	}
	return decode(content, into)
}

// misnamed finds a file that was meant as the settings, and would otherwise be ignored without a word.
func misnamed(files fs.FS, name string) error {
	entries, _ := fs.ReadDir(files, path.Dir(name)) // a missing folder has no such file either
	for _, entry := range entries {
		// The name itself is listed if it is a dangling symlink.
		if other := entry.Name(); other != path.Base(name) && slices.Contains([]string{"config.yaml", "config.yml"}, strings.ToLower(other)) {
			return fmt.Errorf("the file is named %s, so it is not read; rename it to %s", other, path.Base(name))
		}
	}
	return nil
}

func decode(content []byte, into settings) error {
	documents, err := parse(content)
	if err != nil {
		return err
	}
	target, f := reflect.ValueOf(into).Elem(), filler{lines: map[string]int{}}
	for _, document := range documents {
		f.section("", document, target)
	}
	// The version comes first, since a newer format may have settings that this one lacks.
	if found := target.FieldByName("Version").Int(); found > version {
		return fmt.Errorf("version %d is for a newer harness; upgrade harness", found)
	}
	if len(f.problems) > 0 {
		return fmt.Errorf("%w\ndocs/configuration.md lists the settings", errors.Join(f.problems...))
	}
	if setting, must := into.validate(); setting != "" {
		return fmt.Errorf("line %d: %s must %s", f.lines[setting], setting, must)
	}
	return nil
}

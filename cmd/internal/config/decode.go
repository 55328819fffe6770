package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"gopkg.in/yaml.v3"
)

// version is the format of both settings files.
const version = 1

// decode fills settings from the result of reading a file; a missing file leaves the defaults.
func decode(name string, content []byte, readErr error, settings interface{ validate() error }) error {
	if errors.Is(readErr, fs.ErrNotExist) {
		return nil
	} else if readErr != nil {
		return readErr
	}
	// The version comes first, since a newer format may have settings that this one lacks.
	var header struct{ Version int }
	if yaml.Unmarshal(content, &header) == nil && header.Version > version {
		return fmt.Errorf("%s: version %d is for a newer harness; upgrade harness", name, header.Version)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(settings); err != nil && !errors.Is(err, io.EOF) {
		cause := regexp.MustCompile(`field (.+) not found in type \S+`).ReplaceAllString(err.Error(), `unknown setting "$1"`)
		return fmt.Errorf("%s: %s\nCorrect that line; docs/configuration.md lists the settings", name, cause)
	}
	if err := settings.validate(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

package setup

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro/shell"
	"harness/templates"
)

// signature marks a file as harness's to update and remove. A person who deletes it takes the file over.
const signature = "Written by harness init"

var errForeign = errors.New("it exists, and was not written by harness")

// whole is a file that harness writes in full.
type whole struct {
	content string
	// program reads back the executable that a copy of the file runs.
	program func(content string) string
}

func skill(program string) whole {
	return whole{
		content: strings.ReplaceAll(templates.RetroSkill, "{{harness}}", shell.Join(program)),
		program: func(string) string { return program },
	}
}

func plugin(program string) whole {
	const declaration = "const program = "
	literal, _ := json.Marshal(strings.ToValidUTF8(program, "\ufffd")) // a valid string always encodes
	return whole{
		content: strings.Replace(templates.OpenCodePlugin, declaration+"PROGRAM", declaration+string(literal), 1),
		program: func(content string) (program string) {
			_, rest, _ := strings.Cut(content, declaration)
			line, _, _ := strings.Cut(rest, "\n")
			if json.Unmarshal([]byte(line), &program) != nil {
				return name
			}
			return program
		},
	}
}

func (w whole) inspect(content []byte) (presence, error) {
	if !bytes.Contains(content, []byte(signature)) {
		return presence{}, nil
	}
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	return presence{program: w.program(text), complete: text == w.content}, nil
}

func (w whole) add(content []byte) ([]byte, error) {
	if content != nil {
		return nil, errForeign
	}
	return []byte(w.content), nil
}

func (whole) strip([]byte) ([]byte, error) { return nil, nil }

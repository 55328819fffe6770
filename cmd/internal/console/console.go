// Package console prints results and progress, and asks questions. Text from sessions passes through it, so it
// removes the control characters that could drive a terminal.
package console

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"
)

// Console is the three standard streams.
type Console struct {
	In       *bufio.Reader
	Out, Err io.Writer
	// Interactive is true if a person can answer questions.
	Interactive bool
	colour      bool
	// Lost is set if a line of the result could not be written, as to a full disk.
	Lost error
}

// New wraps the streams.
func New(in io.Reader, out, errOut io.Writer) *Console {
	return &Console{
		In: bufio.NewReader(in), Out: out, Err: errOut,
		Interactive: isTerminal(in) && isTerminal(errOut),
		colour:      isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Style is a terminal's code for a colour or weight.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Linef prints one line of the result.
func (c *Console) Linef(format string, args ...any) {
	if _, err := fmt.Fprintln(c.Out, Plain(fmt.Sprintf(format, args...))); err != nil {
		c.Lost = err
	}
}

// Styledf prints one line of the result, in a style where there is a terminal to show it.
func (c *Console) Styledf(style Style, format string, args ...any) {
	if !c.colour {
		c.Linef(format, args...)
		return
	}
	fmt.Fprintf(c.Out, "\x1b[%sm%s\x1b[0m\n", style, Plain(fmt.Sprintf(format, args...)))
}

// Progressf prints one line that is no part of the result.
func (c *Console) Progressf(format string, args ...any) {
	fmt.Fprintln(c.Err, Plain(fmt.Sprintf(format, args...)))
}

// JSON prints the result as JSON.
func (c *Console) JSON(value any) error {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	// JSON escapes only the first 32 control characters.
	for {
		at := bytes.IndexFunc(text, drivesTerminal)
		if at < 0 {
			_, err = fmt.Fprintf(c.Out, "%s\n", text)
			return err
		}
		control, size := utf8.DecodeRune(text[at:])
		fmt.Fprintf(c.Out, `%s\u%04x`, text[:at], control)
		text = text[at+size:]
	}
}

// Ask returns one line of input, trimmed. The end of input is an error, never a default answer.
func (c *Console) Ask(question string) (string, error) {
	fmt.Fprint(c.Err, Plain(question)+" ")
	answer, err := c.In.ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("no answer, so nothing was changed: %w", err)
	}
	return strings.TrimSpace(answer), nil
}

// Confirm asks a question whose default is no.
func (c *Console) Confirm(question string) (bool, error) {
	answer, err := c.Ask(question + " [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}

// Plain removes control and text-direction characters, other than line feeds and tabs.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if drivesTerminal(r) {
			return -1
		}
		return r
	}, text)
}

func drivesTerminal(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r))
}

package provenance

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro"
)

const (
	markerVersion = 1
	markerOpen    = "<!-- harness:v"
	markerClose   = " -->"
)

// ErrNoMarker means that harness did not write the pull request.
var ErrNoMarker = errors.New("no harness marker")

// Marker is the hidden part of a pull request: enough for any clone to rebuild its branch without a transcript.
type Marker struct {
	// Head is the commit that harness wrote.
	Head string `json:"head"`
	// Previous is the head that it replaces. The marker is saved before the push, so a branch that is still at
	// Previous shows a rebuild that was cut short, and a branch at neither has been taken over by a person.
	Previous string  `json:"previous,omitempty"`
	Entries  []Entry `json:"lessons"`
	// Dropped are lessons that a reviewer took out, which count as declined.
	Dropped []Entry `json:"dropped,omitempty"`
	// Handled are the ids of the comments whose commands were carried out.
	Handled []string `json:"handled,omitempty"`
	// AutoMerge is the head that harness set out to merge. GitHub cannot tell that from a merge by the token's owner.
	AutoMerge string `json:"auto_merge,omitempty"`
	// Switch is set, in place of lessons, on a pull request that switches auto-merge on or off.
	Switch *Switch `json:"switch,omitempty"`
}

// Switch is a change to the categories that may merge themselves.
type Switch struct {
	Category retro.Target `json:"category"`
	On       bool         `json:"on"`
}

// Entry is the public record of one lesson.
type Entry struct {
	Lesson   retro.Lesson `json:"lesson"`
	Category retro.Target `json:"category"`
	Files    []File       `json:"files"`
	// Reason says why the lesson went to this home, and Declined why not to a better one.
	Reason   string   `json:"reason"`
	Declined []string `json:"declined,omitempty"`
	Replaced string   `json:"replaced,omitempty"`
	Proof    Proof    `json:"proof,omitzero"`
	Verdict  Verdict  `json:"verdict,omitzero"`
	// Edited is true once a reviewer has reworded or rerouted the lesson.
	Edited bool `json:"edited,omitzero"`
	// Misrouted is the category that harness chose, if a reviewer chose another. The edit counts against that one.
	Misrouted retro.Target `json:"misrouted,omitempty"`
}

// File is the lines that a lesson adds to one file, by which it is recognised after a merge.
type File struct {
	Path  string   `json:"path"`
	Added []string `json:"added,omitempty"`
}

// Public returns the lesson without what must stay in the clone.
func Public(lesson retro.Lesson, quotes bool) retro.Lesson {
	lesson.Evidence = slices.Clone(lesson.Evidence)
	for i := range lesson.Evidence {
		if evidence := &lesson.Evidence[i]; !quotes || !evidence.Verified {
			evidence.Quote = ""
		}
	}
	return lesson
}

// Lessons lists the lessons that the pull request proposes.
func (m Marker) Lessons() []retro.Lesson {
	lessons := make([]retro.Lesson, len(m.Entries))
	for i, entry := range m.Entries {
		lessons[i] = entry.Lesson
	}
	return lessons
}

// Comment returns the marker as an HTML comment. It is base64 because a squash merge can copy the body into a
// commit message, where even a comment's text closes issues.
func (m Marker) Comment() (string, error) {
	content, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", fmt.Errorf("encode the marker: %w", err)
	}
	return markerOpen + strconv.Itoa(markerVersion) + " " + base64.StdEncoding.EncodeToString(content) + markerClose, nil
}

// Replace returns a pull request's body with this marker in the place of the one that it has.
func (m Marker) Replace(body string) (string, error) {
	start := markerStart(body)
	if start < 0 {
		return "", ErrNoMarker
	}
	_, rest, _ := strings.Cut(body[start:], markerClose)
	comment, err := m.Comment()
	return body[:start] + comment + rest, err
}

func markerStart(body string) int { return strings.LastIndex("\n"+body, "\n"+markerOpen) }

// ParseMarker reads the last marker in a pull request's body that stands on a line of its own.
func ParseMarker(body string) (Marker, error) {
	var marker Marker
	start := markerStart(body)
	if start < 0 {
		return marker, ErrNoMarker
	}
	comment, _, _ := strings.Cut(body[start+len(markerOpen):], markerClose)
	version, payload, _ := strings.Cut(comment, " ")
	if number, _ := strconv.Atoi(version); number > markerVersion {
		return marker, errors.New("its marker was written by a newer harness; upgrade harness")
	}
	content, err := base64.StdEncoding.DecodeString(payload)
	if err == nil {
		err = json.Unmarshal(content, &marker)
	}
	if err != nil {
		return Marker{}, fmt.Errorf("%w: it is damaged: %w", ErrNoMarker, err)
	}
	return marker, nil
}

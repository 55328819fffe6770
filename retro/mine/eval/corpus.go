package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// message is one row of the corpus.
type message struct {
	Session        string `json:"session"`
	Text           string `json:"text"`
	PrevReply      string `json:"prev_assistant"`
	PrevTool       string `json:"prev_tool"`
	AfterInterrupt bool   `json:"after_interrupt"`
	Rejection      bool   `json:"rejection"`
	Class          string `json:"class"`
}

func (m message) isLesson() bool { return m.Class == "lesson" }

// labelled is the messages of one session, in order.
type labelled struct {
	id       string
	messages []message
}

func readCorpus(corpus string) ([]labelled, error) {
	content, err := os.ReadFile(corpus)
	if err != nil {
		return nil, err
	}
	var sessions []labelled
	index := map[string]int{}
	for decoder := jsontext.NewDecoder(bytes.NewReader(content)); ; {
		var m message
		if err := json.UnmarshalDecode(decoder, &m); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", corpus, err)
		}
		if !filepath.IsLocal(m.Session) {
			return nil, fmt.Errorf("%s: the session id %q cannot name a file", corpus, m.Session)
		}
		at, seen := index[m.Session]
		if !seen {
			at, index[m.Session] = len(sessions), len(sessions)
			sessions = append(sessions, labelled{id: m.Session})
		}
		sessions[at].messages = append(sessions[at].messages, m)
	}
	return sessions, nil
}

// draw takes sessions at random, with or without lessons, until they hold the wanted number.
func draw(sessions []labelled, seed uint64, skip, lessons int) ([]labelled, error) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(sessions), func(i, j int) { sessions[i], sessions[j] = sessions[j], sessions[i] })
	sessions = sessions[min(skip, len(sessions)):]
	held := 0
	for i, s := range sessions {
		for _, m := range s.messages {
			if m.isLesson() {
				held++
			}
		}
		if held >= lessons {
			return sessions[:i+1], nil
		}
	}
	return nil, fmt.Errorf("the corpus holds only %d lessons; lower -lessons", held)
}

// row is a record of a Claude Code transcript.
type row struct {
	Type     string `json:"type"`
	UUID     string `json:"uuid"`
	Session  string `json:"sessionId"`
	Dir      string `json:"cwd"`
	Denial   string `json:"toolDenialKind,omitempty"`
	Feedback string `json:"userFeedback,omitempty"`
	Message  struct {
		Role    string  `json:"role"`
		Content []block `json:"content"`
	} `json:"message"`
}

type block struct {
	Type    string            `json:"type"`
	Text    string            `json:"text,omitempty"`
	ID      string            `json:"id,omitempty"`
	Name    string            `json:"name,omitempty"`
	Input   map[string]string `json:"input,omitempty"`
	Call    string            `json:"tool_use_id,omitempty"`
	Content string            `json:"content,omitempty"`
	IsError bool              `json:"is_error,omitzero"`
}

// transcript writes the session as Claude Code would have, without its labels.
func (s labelled) transcript(dir string) ([]byte, error) {
	var rows []row
	add := func(role string, content block) *row {
		r := row{Type: role, UUID: s.id + "-" + strconv.Itoa(len(rows)), Session: s.id, Dir: dir}
		r.Message.Role, r.Message.Content = role, []block{content}
		rows = append(rows, r)
		return &rows[len(rows)-1]
	}
	for i, m := range s.messages {
		call := "call-" + strconv.Itoa(i)
		if m.PrevTool != "" {
			name, argument, _ := strings.Cut(m.PrevTool, ": ")
			input := map[string]string{"file_path": argument}
			if strings.EqualFold(name, "bash") || strings.Contains(name, "command") || strings.Contains(name, "shell") {
				name, input = "Bash", map[string]string{"command": argument}
			}
			add("assistant", block{Type: "tool_use", ID: call, Name: name, Input: input})
		}
		if m.PrevReply != "" {
			add("assistant", block{Type: "text", Text: m.PrevReply})
		}
		if m.Rejection {
			refusal := add("user", block{Type: "tool_result", Call: call, IsError: true, Content: "The tool use was rejected; the user said:\n" + m.Text})
			refusal.Denial, refusal.Feedback = "user-rejected", m.Text
			continue
		}
		if m.AfterInterrupt {
			add("user", block{Type: "text", Text: "[Request interrupted by user]"})
		}
		add("user", block{Type: "text", Text: m.Text})
	}
	var lines bytes.Buffer
	encoder := jsontext.NewEncoder(&lines)
	for _, r := range rows {
		if err := json.MarshalEncode(encoder, r); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

package host

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/session"
)

// CallKinds are the kinds of event for which a reader has to decode tool calls.
const CallKinds = session.ToolCall | session.ToolResult | session.Subagent | session.SkillSeen

// Input is a tool's arguments, under the names that the hosts' tools use. Tools from elsewhere reuse those names
// for other types, so no member insists on one.
type Input struct {
	Command, Questions      jsontext.Value
	Cmd, Patch, Skill, Name session.Text

	// Of the members that mean the same, the first in each of these lists counts.
	paths [5]session.Text
	tasks [4]session.Text

	ranged bool
	// The new text stays undecoded until the file is known to be Markdown.
	newTexts [7]jsontext.Value
	edits    jsontext.Value
}

// Field implements session.Object.
func (in *Input) Field(name string) any {
	switch name {
	case "command":
		return &in.Command
	case "questions":
		return &in.Questions
	case "cmd":
		return &in.Cmd
	case "patchText":
		return &in.Patch
	case "skill":
		return &in.Skill
	case "name":
		return &in.Name
	case "edits":
		return &in.edits
	case "offset", "limit", "start_line", "view_range":
		in.ranged = true
	}
	return cmp.Or(
		slot(name, in.paths[:], "file_path", "filePath", "path", "notebook_path", "absolute_path"),
		slot(name, in.tasks[:], "description", "message", "objective", "prompt"),
		slot(name, in.newTexts[:], "content", "contents", "file_text", "new_string", "newString", "new_str", "newText"))
}

// slot returns the one of the slots that has the name's place among the names, or nil.
func slot[T any](name string, slots []T, names ...string) any {
	if n := slices.Index(names, name); n >= 0 {
		return &slots[n]
	}
	return nil
}

// Scan implements session.Value. Arguments that are no object are a patch, or an object as text.
func (in *Input) Scan(s *session.Scanner) {
	if s.AtObject() {
		s.Object(in)
		return
	}
	var text session.Text
	text.Scan(s)
	if object := jsontext.Value(text); object.Kind() != '{' || session.Decode(object, in) != nil {
		*in = Input{Patch: text}
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (in *Input) UnmarshalJSON(data []byte) error { return session.Scan(bytes.Clone(data), in) }

// Tool describes a call with these arguments.
func (in *Input) Tool(callID, name string) session.Tool {
	tool := session.Tool{CallID: callID, Name: name, Verb: verbOf(name)}
	if file := cmp.Or(in.paths[:]...); file != "" {
		tool.Paths = []string{string(file)}
	}
	switch tool.Verb {
	case session.Shell:
		tool.Command = cmp.Or(string(in.Cmd), CommandLine(in.Command))
	case session.Read:
		tool.Ranged = in.ranged
	case session.Edit:
		if in.Patch != "" {
			tool.Paths, tool.Written = ReadPatch(string(in.Patch))
		} else if len(tool.Paths) > 0 && isMarkdown(tool.Paths[0]) {
			tool.Written = in.written()
		}
	}
	return tool
}

func (in *Input) written() string {
	var edits []Input
	if in.edits.Kind() == '[' {
		_ = session.Decode(in.edits, &edits) // the edit still counts without its text
	}
	var texts []string
	for _, edit := range append(edits, *in) {
		for _, text := range edit.newTexts {
			if text.Kind() == '"' {
				texts = append(texts, session.Unquote(text))
			}
		}
	}
	return strings.Join(texts, "\n")
}

// Call emits a tool call, and the delegation or the loading of a skill that it amounts to.
func Call(stream *session.Stream, id string, at time.Time, tool session.Tool, in *Input) {
	stream.Call(id, at, tool)
	switch tool.Verb {
	case session.Delegate:
		task := session.Abridge(cmp.Or(in.tasks[:]...)).Ends
		stream.Emit(session.Event{ID: id, Time: at, Kind: session.Subagent, Text: task})
	case session.Read:
		for _, file := range tool.Paths {
			if skill := SkillAt(file); path.Base(skill.Path) == "SKILL.md" {
				stream.Skill(id, at, skill)
			}
		}
	}
}

// SkillAt describes the loading of the skill in a file, whichever system wrote its path.
func SkillAt(file string) session.Skill {
	file = strings.ReplaceAll(file, `\`, "/")
	return session.Skill{Name: path.Base(path.Dir(file)), Path: file, Exposure: session.Injected}
}

func verbOf(name string) session.Verb {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case "bash", "powershell", "shell", "shellcommand", "execcommand", "runshellcommand", "runterminalcmd":
		return session.Shell
	case "read", "readfile", "readmanyfiles", "view", "viewimage", "notebookread":
		return session.Read
	case "grep", "rg", "glob", "ls", "find", "list", "listdir", "listdirectory", "grepsearch", "searchfilecontent",
		"codebasesearch", "semanticsearch":
		return session.Search
	case "edit", "multiedit", "write", "writefile", "notebookedit", "replace", "strreplace", "create", "delete",
		"patch", "applypatch":
		return session.Edit
	case "webfetch", "websearch", "googlewebsearch":
		return session.Web
	case "task", "agent", "subagent", "spawnagent", "invokeagent", "delegatetoagent":
		return session.Delegate
	case "todowrite", "writetodos", "updateplan", "createplan", "enterplanmode", "exitplanmode", "taskcreate", "taskupdate":
		return session.Planning
	}
	return session.Other
}

// CommandLine returns a command that is given as a line or as arguments, without the shell that runs it.
func CommandLine(command jsontext.Value) string {
	if command.Kind() != '[' {
		return session.Unquote(command)
	}
	var words []string
	_ = session.Decode(command, &words) // a call without a command is still a call
	if n := len(words); n >= 3 && (words[n-2] == "-lc" || words[n-2] == "-c" || words[n-2] == "-Command") {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// ReadPatch returns the files that an apply_patch text changes, and the lines that it adds to Markdown files.
func ReadPatch(patch string) (files []string, written string) {
	var added strings.Builder
	for line := range strings.Lines(patch) {
		if _, file, found := strings.Cut(line, " File: "); found && strings.HasPrefix(line, "*** ") {
			files = append(files, strings.TrimSpace(file))
		} else if line[0] == '+' && len(files) > 0 && isMarkdown(files[len(files)-1]) {
			added.WriteString(line[1:])
		}
	}
	return files, added.String()
}

func isMarkdown(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".md" || extension == ".mdc" || extension == ".mdx" || extension == ".markdown"
}

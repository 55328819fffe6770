package host

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/session"
)

// CallKinds are the kinds of event for which a reader has to decode tool calls.
const CallKinds = session.ToolCall | session.ToolResult | session.Subagent | session.SkillSeen

// Input is a tool's arguments, under the names that the hosts' tools use. Tools from elsewhere reuse those names
// for other types, so no member insists on one.
type Input struct {
	Command      jsontext.Value `json:"command"`
	Cmd          session.Text   `json:"cmd"`
	FilePath     session.Text   `json:"file_path"`
	FilePathJS   session.Text   `json:"filePath"`
	Path         session.Text   `json:"path"`
	NotebookPath session.Text   `json:"notebook_path"`
	AbsolutePath session.Text   `json:"absolute_path"`
	Offset       jsontext.Value `json:"offset"`
	Limit        jsontext.Value `json:"limit"`
	StartLine    jsontext.Value `json:"start_line"`
	ViewRange    jsontext.Value `json:"view_range"`
	Patch        session.Text   `json:"patchText"`
	Skill        session.Text   `json:"skill"`
	Name         session.Text   `json:"name"`
	Description  session.Text   `json:"description"`
	Message      session.Text   `json:"message"`
	Objective    session.Text   `json:"objective"`
	Prompt       session.Text   `json:"prompt"`
	Edits        jsontext.Value `json:"edits"`
	Questions    jsontext.Value `json:"questions"`
	newText
}

// newText stays undecoded until the file is known to be Markdown.
type newText struct {
	Content     jsontext.Value `json:"content"`
	Contents    jsontext.Value `json:"contents"`
	FileText    jsontext.Value `json:"file_text"`
	NewString   jsontext.Value `json:"new_string"`
	NewStringJS jsontext.Value `json:"newString"`
	NewStr      jsontext.Value `json:"new_str"`
	NewText     jsontext.Value `json:"newText"`
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom. Arguments that are no object are a patch, or an object as text.
func (in *Input) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	type members Input
	if dec.PeekKind() == '{' {
		return json.UnmarshalDecode(dec, (*members)(in))
	}
	var text session.Text
	err := json.UnmarshalDecode(dec, &text)
	if session.Decode([]byte(text), (*members)(in)) != nil {
		*in = Input{Patch: text}
	}
	return err
}

// Tool describes a call with these arguments.
func (in *Input) Tool(callID, name string) session.Tool {
	tool := session.Tool{CallID: callID, Name: name, Verb: verbOf(name)}
	if file := cmp.Or(in.FilePath, in.FilePathJS, in.Path, in.NotebookPath, in.AbsolutePath); file != "" {
		tool.Paths = []string{string(file)}
	}
	switch tool.Verb {
	case session.Shell:
		tool.Command = cmp.Or(string(in.Cmd), CommandLine(in.Command))
	case session.Read:
		tool.Ranged = len(in.Offset)+len(in.Limit)+len(in.StartLine)+len(in.ViewRange) > 0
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
	var edits []newText
	_ = session.Decode(in.Edits, &edits) // most edits are not lists
	var texts []string
	for _, e := range append(edits, in.newText) {
		for _, value := range []jsontext.Value{e.Content, e.Contents, e.FileText, e.NewString, e.NewStringJS, e.NewStr, e.NewText} {
			var text string
			if len(value) > 0 && session.Decode(value, &text) == nil {
				texts = append(texts, text)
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
		task := session.Abridge(cmp.Or(in.Description, in.Message, in.Objective, in.Prompt)).Ends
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
	var words []string
	if command.Kind() != '[' {
		var line session.Text
		_ = session.Decode(command, &line) // a call without a command is still a call
		return string(line)
	}
	_ = session.Decode(command, &words)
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

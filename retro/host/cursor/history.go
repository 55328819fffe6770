package cursor

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"harness/retro/host"
	"harness/retro/session"
)

// Recognises implements host.Host.
func (Host) Recognises(record host.Shape) bool {
	return record.Has("role", "message") && !record.Has("type")
}

// Describe implements host.Host. Only the name of the project's folder in the store tells the working directory.
func (h Host) Describe(path, _ string) (session.Ref, error) {
	ref, err := host.FileRef(h, path)
	if project, _, found := strings.Cut(filepath.ToSlash(path), "/agent-transcripts/"); found {
		name, root := slug(filepath.Base(project)), "/"
		if drive, rest, _ := strings.Cut(name, "-"); filepath.VolumeName(path) != "" {
			name, root = rest, drive+`:\`
		}
		ref.Dir = unslug(root, name)
	}
	return ref, err
}

func slug(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "-")
}

// unslug finds the folder below dir whose path gives that slug. A dash may stand for any punctuation, so the file
// system has to say which.
func unslug(dir, name string) string {
	if name == "" {
		return dir
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds no match
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(name+"-", slug(entry.Name())+"-"); ok && !entry.Type().IsRegular() {
			if found := unslug(filepath.Join(dir, entry.Name()), strings.TrimSuffix(rest, "-")); found != "" {
				return found
			}
		}
	}
	return ""
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	files := host.Glob(home(), "projects/*/agent-transcripts/*.jsonl", "projects/*/agent-transcripts/*/*.jsonl")
	return host.DescribeAll(h, files, filter), nil
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	stream := session.NewStream(query, visit)
	return stream.Finish(host.ReadFamily(stream, ref.Path, filepath.Join(filepath.Dir(ref.Path), "subagents"), func(path string) error {
		return stream.Lines(path, func(record []byte) error { return parse(stream, ref.ID, record) })
	}))
}

type row struct {
	Role    string `json:"role"`
	Message struct {
		Content host.Blocks `json:"content"`
	} `json:"message"`
	Type   string       `json:"type"`
	Status string       `json:"status"`
	Error  session.Text `json:"error"`
}

// parse reads a row. Rows have no ids, times, tool results or usage.
func parse(stream *session.Stream, sessionID string, record []byte) error {
	if stream.HumanOnly() && !session.Mentions(record, `user"`) {
		return nil
	}
	var r row
	if err := session.Decode(record, &r); err != nil {
		return err
	}
	id := session.DeriveID(sessionID, stream.Agent, strconv.FormatInt(stream.Position(), 10))
	switch {
	case r.Role == "user":
		text := r.Message.Content.Text()
		stamp := session.Between(text, "<timestamp>", "</timestamp>")
		if stamp != "" { // all that a fork could keep of a message
			id = session.DeriveID(text)
		}
		if n := strings.LastIndex(text, "<user_query>"); n >= 0 {
			text = session.Between(text[n:], "<user_query>", "</user_query>")
		} else if strings.HasPrefix(text, "<") {
			stream.Skip(session.SkipInjected)
			return nil
		}
		stream.Say(id, time.Time{}, session.Typed, text)
	case r.Role == "assistant":
		r.Message.Content.Emit(stream, id, time.Time{})
	case r.Type == "turn_ended" && (r.Status == "aborted" || strings.Contains(string(r.Error), "User aborted")):
		stream.Emit(session.Event{ID: id, Kind: session.Interrupt})
	}
	return nil
}

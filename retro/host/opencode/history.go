package opencode

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	"harness/retro/host"
	"harness/retro/host/parts"
	"harness/retro/session"
)

// Recognises implements host.Host, for the database and for what "opencode export" prints.
func (Host) Recognises(record host.Shape) bool {
	return record.Has("info", "messages") || record.Has("session_v2.id") || record.Has("part.data") && !record.Has("session.task_type")
}

// Describe implements host.Host.
func (h Host) Describe(path, id string) (session.Ref, error) {
	if parts.IsDatabase(path) {
		return parts.Describe(h, path, id)
	}
	ref, err := host.FileRef(h, path)
	if err != nil {
		return ref, err
	}
	var export struct {
		Info struct {
			ID   string `json:"id"`
			Dir  string `json:"directory"`
			Time struct {
				Created session.Stamp `json:"created"`
			} `json:"time"`
		} `json:"info"`
		Messages []struct {
			Info struct {
				Model parts.Model `json:"model"`
			} `json:"info"`
		} `json:"messages"`
	}
	err = session.DecodeFirst(path, &export)
	ref.ID, ref.Dir, ref.Started = cmp.Or(export.Info.ID, ref.ID), export.Info.Dir, export.Info.Time.Created.Time
	for _, message := range export.Messages {
		ref.Provider = cmp.Or(message.Info.Model.String(), ref.Provider)
	}
	return ref, err
}

// Discover implements host.Host.
func (h Host) Discover(filter host.Filter) ([]session.Ref, error) {
	path := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(path) {
		path = filepath.Join(host.Home("XDG_DATA_HOME", ".local/share"), "opencode", path)
	}
	return parts.List(h, path, filter)
}

// Read implements host.Host.
func (Host) Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	if parts.IsDatabase(ref.Path) {
		return parts.Read(ref, query, visit)
	}
	stream := session.NewStream(query, visit)
	return stream.Finish(stream.Messages(ref.Path, func(record []byte) error {
		var message struct {
			Info  jsontext.Value `json:"info"`
			Parts jsontext.Value `json:"parts"`
			Type  string         `json:"type"`
		}
		if err := session.Decode(record, &message); err != nil {
			return err
		}
		if message.Info == nil { // OpenCode 2
			message.Info = record
		}
		return parts.Feed(stream, stream.Next.Offset, message.Type, message.Info, message.Parts)
	}))
}

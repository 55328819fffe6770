package codex

import (
	"cmp"
	"fmt"

	"harness/retro/session"
)

// parseBare reads a record of the oldest format: what later ones hold as the payload of a response_item.
func (r *reader) parseBare(record []byte) error {
	var p payload
	if err := r.Members(record, p.Field); err != nil {
		return err
	}
	// With no time and no turn id, only its place tells a message from the same words said again.
	r.now, r.Next.Mark = r.Time.Time, fmt.Sprint(r.ID, ":", r.Position())
	r.responseItem(&p)
	return nil
}

// dirIn returns the working directory that a record tells the model, since the oldest header has none.
func dirIn(record []byte) string {
	var message struct {
		Content session.Text `json:"content"`
	}
	_ = session.Decode(record, &message) // a damaged record names no folder
	context := session.Between(string(message.Content), "<environment_context>", "</environment_context>")
	return cmp.Or(session.Between(context, "<cwd>", "</cwd>"), session.Between(context, "Current working directory:", "\n"))
}

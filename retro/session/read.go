package session

import "time"

// Ref names a recorded session and says where it is.
type Ref struct {
	Host string `json:"host"`
	ID   string `json:"id"`
	// Path is the transcript, or the database that holds the session.
	Path string `json:"path"`
	// Dir is the working directory of the session.
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"`
	// Provider is who served the model, where the host can use several: an id, or provider/model.
	Provider string    `json:"provider,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Modified time.Time `json:"modified"`
	// Size grows with the session; with Modified it tells whether a cached result is stale.
	Size int64 `json:"size"`
}

// Cursor is where a read stopped. It holds no text, so it can be stored without redaction. Offset counts bytes in a
// file of lines and messages in a single document, and is a message's time or number in a database.
type Cursor struct {
	Offset int64 `json:"offset"`
	Turn   int   `json:"turn"`
	// Mark is whatever else the host's reader needs to go on, such as the id of the turn under way.
	Mark string `json:"mark,omitempty"`
}

// Query says what to read.
type Query struct {
	From  Cursor
	Kinds Kind
	// Subagents adds their events: after those of the main conversation, unless the host keeps both in one file.
	Subagents bool
	// WholeOutputs gives each ToolResult all of its output as Text, and adds one for output that ends no call.
	WholeOutputs bool
	// MaxBytes, if set, ends the read at the first record boundary past that many bytes.
	MaxBytes int64
	// MaxTurns, if set, ends the read after the record that holds that turn's message.
	MaxTurns int
}

// The reasons for leaving a record out.
const (
	SkipInjected   = "injected text"
	SkipReplay     = "replayed message"
	SkipMalformed  = "malformed record"
	SkipLong       = "line over 16 MiB"
	SkipDeep       = "line nested over 10,000 deep"
	SkipUnfinished = "unfinished last line"
)

// Coverage says how much of a session a read understood.
type Coverage struct {
	Records int   `json:"records"`
	Bytes   int64 `json:"bytes"`
	// Skipped counts records by the reason for leaving them out.
	Skipped map[string]int `json:"skipped,omitempty"`
	// FirstUnread is the first line of the main transcript that cannot be read, if the read began at its start.
	FirstUnread int `json:"first_unread_line,omitzero"`
	// Next resumes the read.
	Next Cursor `json:"-"`
}

package parts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/ncruces/go-sqlite3"

	"harness/retro/host"
	"harness/retro/session"
)

// List returns the main sessions in a database, which need not exist. Their size is their number of messages.
func List(h host.Host, path string, filter host.Filter) ([]session.Ref, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, err := open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var refs []session.Ref
	l := db.layout()
	err = db.each(fmt.Sprintf(`SELECT id, directory, time_created, time_updated FROM %s WHERE %s AND instr(id, ?)`, l.sessions, l.main),
		[]string{filter.IDHint}, func(row *sqlite3.Stmt) bool {
			if dir := row.ColumnText(1); filter.Keep(dir) {
				refs = append(refs, session.Ref{
					Host: h.Profile().Name, ID: row.ColumnText(0), Path: path, Dir: dir,
					Started: time.UnixMilli(row.ColumnInt64(2)).UTC(), Modified: time.UnixMilli(row.ColumnInt64(3)),
				})
			}
			return true
		})
	for n := 0; n < len(refs) && err == nil; n++ {
		err = db.measure(&refs[n])
	}
	return refs, err
}

func (db *database) measure(ref *session.Ref) error {
	l := db.layout()
	return db.each(fmt.Sprintf(`SELECT (SELECT count(*) FROM %[1]s WHERE session_id = ?1), data FROM %[1]s
		WHERE session_id = ?1 ORDER BY %[2]s DESC`, l.messages, l.position),
		[]string{ref.ID}, func(row *sqlite3.Stmt) bool {
			var message Message
			if session.Decode(row.ColumnRawText(1), &message) == nil {
				ref.Provider = message.Model.String()
			}
			ref.Size = row.ColumnInt64(0)
			return ref.Provider == "" && message.Role != "user"
		})
}

// Describe returns the session in a database that has the id, or its only one.
func Describe(h host.Host, path, id string) (session.Ref, error) {
	refs, err := List(h, path, host.Filter{Keep: host.Anywhere, IDHint: id})
	switch {
	case err != nil:
		return session.Ref{}, err
	case id == "" && len(refs) == 0:
		return session.Ref{}, errors.New("the database holds no session")
	}
	return host.Pick(refs, id)
}

// Read reads one session of a database. Each query is scoped to that session.
func Read(ref session.Ref, query session.Query, visit func(session.Event)) (session.Coverage, error) {
	db, err := open(ref.Path)
	if err != nil {
		return session.Coverage{}, err
	}
	defer db.Close()
	stream, l := session.NewStream(query, visit), db.layout()
	err = db.read(stream, ref.ID, &stream.Next)
	if err == nil && stream.WantsSubagents() {
		var readErr error
		err = db.each(fmt.Sprintf(`WITH RECURSIVE below(id) AS (
			SELECT ?1 UNION SELECT s.id FROM %s s, below WHERE s.parent_id = below.id AND NOT (%s)
		) SELECT id FROM below WHERE id <> ?1`, l.sessions, l.main), []string{ref.ID}, func(row *sqlite3.Stmt) bool {
			stream.Agent = row.ColumnText(0)
			readErr = db.read(stream, stream.Agent, &session.Cursor{})
			return readErr == nil
		})
		err = errors.Join(err, readErr)
	}
	if err != nil {
		err = fmt.Errorf("read session %s in %s: %w", ref.ID, ref.Path, err)
	}
	return stream.Finish(err)
}

// read resumes after a message rather than after a count of them, because an undo deletes rows.
func (db *database) read(stream *session.Stream, id string, cursor *session.Cursor) error {
	l := db.layout()
	parts := "NULL"
	if l.partOrder != "" {
		parts = fmt.Sprintf(`(SELECT '[' || group_concat(data, ',' ORDER BY %s) || ']' FROM part WHERE message_id = m.id)`, l.partOrder)
	}
	return db.each(fmt.Sprintf(`SELECT %[1]s, %[2]s, %[3]s, data, %[4]s FROM %[5]s m
		WHERE session_id = ? AND (%[1]s, %[2]s) > (CAST(? AS INTEGER), ?) ORDER BY %[6]s`, l.position, l.key, l.role, parts, l.messages, l.order),
		[]string{id, strconv.FormatInt(cursor.Offset, 10), cursor.Mark}, func(row *sqlite3.Stmt) bool {
			position, key, role := row.ColumnInt64(0), row.ColumnText(1), row.ColumnText(2)
			data, parts := row.ColumnRawText(3), row.ColumnRawText(4)
			stream.Record(len(data)+len(parts), Feed(stream, position, role, data, parts))
			if l.partOrder != "" && len(parts) == 0 { // they may be yet to come, so the cursor stays
				return true
			}
			cursor.Offset, cursor.Mark = position, key
			return !stream.Full()
		})
}

// Feed decodes a message and its list of parts, as far as the stream wants them, and emits it. The position and the
// role stand in for a time and a role that the message does not hold.
func Feed(stream *session.Stream, position int64, role string, data, list []byte) error {
	var (
		message Message
		parts   []Part
	)
	if err := session.Decode(data, &message); err != nil {
		return err
	}
	message.Role = cmp.Or(role, message.Role)
	message.Time.Created.Time = cmp.Or(message.Time.Created.Time, time.UnixMilli(position))
	if len(list) > 0 && (message.Role == "user" || !stream.HumanOnly() || session.Mentions(list, `wers"`, "feedback:")) {
		if err := session.Decode(list, &parts); err != nil {
			return err
		}
	}
	message.Emit(stream, parts)
	return nil
}

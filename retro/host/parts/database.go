package parts

import (
	"errors"
	"fmt"
	"time"

	"github.com/ncruces/go-sqlite3"

	"harness/retro/host"
	"harness/retro/session"
)

// IsDatabase reports whether a file is a SQLite database.
func IsDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	head, _ := session.Head(path, int64(len(magic))) // whatever reads the file next reports a failure
	return string(head) == magic
}

// database is an agent's store, open read-only while the agent may be writing it.
type database struct {
	*sqlite3.Conn
	// columns has a member "table.column" for each column of the tables that hold sessions.
	columns host.Shape
}

func open(path string) (*database, error) {
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READONLY)
	if err != nil {
		return nil, fmt.Errorf("open the database %s: %w", path, err)
	}
	db := &database{Conn: conn, columns: host.Shape{}}
	err = errors.Join(conn.BusyTimeout(2*time.Second), db.each(`
		SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.name IN ('session', 'session_v2', 'message', 'part')`,
		nil, func(row *sqlite3.Stmt) bool {
			db.columns[row.ColumnText(0)] = ""
			return true
		}))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("read the database %s: %w", path, err), conn.Close())
	}
	return db, nil
}

// Shape returns the columns of a database's session tables, each as "table.column".
func Shape(path string) (host.Shape, error) {
	db, err := open(path)
	if err != nil {
		return nil, err
	}
	return db.columns, db.Close()
}

// each calls visit for the rows of a query until it returns false.
func (db *database) each(query string, args []string, visit func(row *sqlite3.Stmt) bool) error {
	row, _, err := db.Prepare(query)
	if err != nil {
		return err
	}
	for n, arg := range args {
		err = errors.Join(err, row.BindText(n+1, arg))
	}
	for more := err == nil; more && row.Step(); {
		more = visit(row)
	}
	return errors.Join(err, row.Err(), row.Close())
}

// layout is the SQL that differs between versions of the store.
type layout struct {
	sessions, messages string
	// main is the condition that a session is no subagent's.
	main string
	// position and key place a message for a cursor, and role is its role where that is not in its data.
	position, key, role string
	// partOrder is empty where messages hold their own parts.
	order, partOrder string
}

func (db *database) layout() layout {
	l := layout{
		sessions: "session", messages: "message", main: "parent_id IS NULL",
		position: "time_created", key: "id", role: "''", order: "time_created, id", partOrder: "id",
	}
	switch {
	case db.columns.Has("session_v2.id"): // OpenCode 2, which leaves the old tables behind when it migrates
		l.sessions, l.messages = "session_v2", "session_message"
		l.position, l.key, l.role, l.order, l.partOrder = "seq", "type", "type", "seq", ""
	case db.columns.Has("session.task_type"): // ZCode, whose forks have a parent too
		l.main = "task_type IN ('interactive', 'fork', 'workflow_parent', 'selection_side_chat')"
		if db.columns.Has("session.time_deleted") {
			l.main += " AND time_deleted IS NULL"
		}
	}
	if db.columns.Has("message.sequence") {
		l.order = "sequence, " + l.order
	}
	if db.columns.Has("part.sequence") {
		l.partOrder = "sequence, time_created, id"
	}
	return l
}

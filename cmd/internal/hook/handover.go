package hook

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"harness/cmd/internal/state"
	"harness/gitops"
)

// handover is a live agent's answer to the miner's prompt, on its way out of a sandbox.
type handover struct {
	Session string `json:"session"`
	Answer  string `json:"answer"`
}

const maxHandoverBytes = 1 << 20

// Defer leaves an answer, already redacted, for the next hook call, which runs outside the agent's sandbox. It is
// the agent that hands over, so the lessons are published only in auto mode; otherwise the person is told of them.
func Defer(location gitops.Location, sessionID string, answer []byte) error {
	s, err := state.Load[store](state.In(location.CommonDir), storeFile)
	if err != nil {
		return err
	} else if s.Mailbox == "" {
		return errors.New("no hook is set up to take the lessons; run this command outside the sandbox, or run `harness init`")
	}
	// A sandbox that was started in a subfolder may write only there.
	for _, parent := range []string{location.Root, "."} {
		mailbox := s.mailbox(parent)
		if err = os.MkdirAll(mailbox, 0o700); err != nil {
			continue
		}
		if err = os.WriteFile(filepath.Join(mailbox, ".gitignore"), []byte("*\n"), 0o600); err == nil {
			return state.Save(state.Dir(mailbox), answerName(sessionID), handover{sessionID, string(answer)})
		}
	}
	return fmt.Errorf("hand the lessons over: %w; run this command outside the sandbox", err)
}

func (s *store) mailbox(parent string) string {
	return filepath.Join(parent, ".harness-handover-"+s.Mailbox)
}

func answerName(sessionID string) string {
	sum := sha256.Sum256([]byte(sessionID))
	return fmt.Sprintf("%x.json", sum[:8])
}

func answerPath(dir state.Dir, sessionID string) string {
	return dir.Path("answers/" + answerName(sessionID))
}

// HandedOver reports whether a session's answer waits for the person.
func HandedOver(dir state.Dir, sessionID string) bool {
	_, err := os.Stat(answerPath(dir, sessionID))
	return err == nil
}

// collect moves the answers in a folder's mailbox to the state folder, and returns their sessions.
func (s *store) collect(dir state.Dir, parent string) (sessions []string, err error) {
	mailbox := s.mailbox(parent)
	if info, _ := os.Lstat(mailbox); info == nil || !info.IsDir() {
		return nil, nil
	}
	defer func() { err = errors.Join(err, os.RemoveAll(mailbox)) }()
	entries, err := os.ReadDir(mailbox)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if info, _ := entry.Info(); info == nil || !info.Mode().IsRegular() || info.Size() > maxHandoverBytes {
			return sessions, fmt.Errorf("%s is not a plain file of at most 1 MiB", entry.Name())
		}
		letter, err := state.Load[handover](state.Dir(mailbox), entry.Name())
		if err != nil {
			return sessions, err
		}
		path := answerPath(dir, letter.Session)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return sessions, err
		}
		if err := atomic.WriteFile(path, bytes.NewBufferString(letter.Answer)); err != nil {
			return sessions, err
		}
		sessions = append(sessions, letter.Session)
	}
	return sessions, nil
}

// OpenMailbox lets Defer work from the first turn, before any hook has run.
func OpenMailbox(dir state.Dir) error { return update(dir, func(*store) {}) }

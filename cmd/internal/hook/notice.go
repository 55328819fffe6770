package hook

import (
	"slices"
	"strings"
	"time"

	"harness/cmd/internal/console"
	"harness/cmd/internal/state"
	"harness/retro"
)

// Notice is one line for the person, which waits for the end of their next turn.
type Notice struct {
	Time   time.Time `json:"time"`
	Text   string    `json:"text"`
	Failed bool      `json:"failed,omitzero"`
	// Fix is the command that does by hand what failed, where there is one.
	Fix  string `json:"fix,omitempty"`
	Told bool   `json:"told,omitzero"`
}

const maxNoticeChars = 600

// announce adds news, which is told even if it reads like earlier news.
func (s *store) announce(text string) { s.post(text).Told = false }

// post adds a notice. A repeat only renews the time of the first, so that a lasting fault is told once.
func (s *store) post(text string) *Notice {
	notice := &Notice{Text: retro.Clip(console.Plain(text), maxNoticeChars)}
	if i := slices.IndexFunc(s.Notices, func(old *Notice) bool { return old.Text == notice.Text }); i >= 0 {
		notice.Told = s.Notices[i].Told && time.Since(s.Notices[i].Time) < failureAge
		s.Notices = slices.Delete(s.Notices, i, i+1)
	}
	notice.Time = time.Now()
	s.Notices = append(s.Notices, notice)
	return notice
}

func (s *store) fail(what string, err error) *Notice {
	notice := s.post(what + ": " + strings.ReplaceAll(err.Error(), "\n", "; "))
	notice.Failed = true
	return notice
}

// untold returns the notices that the person has yet to see, and marks them told.
func (s *store) untold() []string {
	var lines []string
	for _, notice := range s.Notices {
		if notice.Told {
			continue
		}
		notice.Told = true
		if notice.Failed {
			lines = append(lines, notice.Text+" (see `harness doctor`)")
		} else {
			lines = append(lines, notice.Text)
		}
	}
	return lines
}

// failureAge is how long a failure counts as recent.
const failureAge = 7 * 24 * time.Hour

// Activity is what the hooks have done in a clone.
type Activity struct {
	// LastCall is when each host last ended a turn.
	LastCall map[string]time.Time
	// Failures are the recent ones, oldest first.
	Failures []Notice
}

// ReadActivity reports what the hooks have done. It writes too, and so fails wherever a hook would.
func ReadActivity(dir state.Dir) (Activity, error) {
	activity := Activity{LastCall: map[string]time.Time{}}
	err := update(dir, func(s *store) {
		for _, w := range s.Watches {
			if w.Seen.After(activity.LastCall[w.Ref.Host]) {
				activity.LastCall[w.Ref.Host] = w.Seen
			}
		}
		for _, notice := range s.Notices {
			if notice.Failed && time.Since(notice.Time) < failureAge {
				activity.Failures = append(activity.Failures, *notice)
			}
		}
	})
	return activity, err
}

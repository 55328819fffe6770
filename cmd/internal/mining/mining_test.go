package mining_test

import (
	"strings"
	"testing"
	"time"

	"harness/cmd/internal/config"
	"harness/cmd/internal/mining"
	"harness/cmd/internal/state"
	"harness/retro/mine"
	"harness/retro/model/modeltest"
	"harness/retro/session"
)

const (
	said   = "Never use npm in this repo, always use pnpm."
	answer = `{"lessons":[{"rule":"Use pnpm, not npm.","quote":"always use pnpm","target":"agents"}]}`
)

// setUp returns a session of the host and options that reach only the scripted model.
func setUp(t *testing.T, host, miner string, server *modeltest.Server) (*mine.Record, mining.Options) {
	t.Setenv("PATH", t.TempDir())
	collector := mine.NewCollector(session.Ref{Host: host, ID: "s1"}, "")
	collector.Visit(session.Event{Kind: session.Human, Turn: 1, Text: said})
	personal := config.Personal{Model: config.Model{Timeout: time.Minute}, API: config.API(server.Endpoint)}
	options := mining.Options{Miner: miner, Personal: personal, State: state.Dir(t.TempDir())}
	return collector.Record(), options
}

func TestWhichMinerRuns(t *testing.T) {
	for name, c := range map[string]struct {
		host, miner, supplied string
		answers               []string
		ran, note             string
		calls                 int
		open, audits          bool
	}{
		"api":                  {miner: "API", answers: []string{answer}, ran: "api", calls: 1, audits: true},
		"failing model":        {miner: "api", ran: "embedded", note: "503", calls: 1, open: true},
		"auto never uses api":  {host: "claude", ran: "embedded", note: "claude is not on PATH", open: true},
		"no headless mode":     {host: "cursor", ran: "embedded", note: "no headless mode"},
		"embedded":             {miner: "embedded", ran: "embedded"},
		"supplied":             {host: "claude", supplied: answer, ran: "lessons"},
		"supplied and audited": {miner: "api", supplied: answer, ran: "lessons", audits: true},
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.New(t, c.answers...)
			record, options := setUp(t, c.host, c.miner, server)
			if c.supplied != "" {
				options.Answer = []byte(c.supplied)
			}
			got, err := mining.Run(t.Context(), record, mine.Known{}, options)
			notes := strings.Join(got.Notes, "")
			if err != nil || len(got.Lessons) == 0 || got.Miner != c.ran || got.Open != c.open || (got.Client != nil) != c.audits ||
				!strings.Contains(notes, c.note) || c.note == "" && notes != "" || len(server.Prompts()) != c.calls {
				t.Errorf("got %+v, %v after %d calls", got, err, len(server.Prompts()))
			}
		})
	}
}

func TestAnAnswerIsPaidForOnce(t *testing.T) {
	server := modeltest.New(t, answer)
	record, options := setUp(t, "claude", "api", server)
	if cost, err := mining.Estimate(record, mine.Known{}, options); err != nil || cost.Calls != 1 || cost.Tokens.Input < 1000 {
		t.Errorf("before: %+v, %v", cost, err)
	}
	for _, after := range []int{0, 0, 1} {
		options.After = after
		if got, err := mining.Run(t.Context(), record, mine.Known{}, options); err != nil || got.Open || len(got.Lessons) != 1-after {
			t.Errorf("after turn %d: %+v, %v", after, got, err)
		}
		if cost, err := mining.Estimate(record, mine.Known{}, options); err != nil || cost.Calls != 0 {
			t.Errorf("after turn %d: %+v, %v", after, cost, err)
		}
	}
	if prompts := server.Prompts(); len(prompts) != 1 || prompts[0] != mining.Prompt(record, mine.Known{}) {
		t.Errorf("want the printed prompt once, got %q", prompts)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	record, options := setUp(t, "claude", "oracle", modeltest.New(t))
	if _, err := mining.Run(t.Context(), record, mine.Known{}, options); err == nil || !strings.Contains(err.Error(), "auto, embedded, claude") {
		t.Errorf("got %v", err)
	}
	options.Miner, options.Answer = "", []byte(`{"rules":[]}`)
	if _, err := mining.Run(t.Context(), record, mine.Known{}, options); err == nil || !strings.Contains(err.Error(), `no "lessons" list`) {
		t.Errorf("got %v", err)
	}
}

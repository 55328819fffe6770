package hook

import (
	"os"
	"testing"
	"time"

	"harness/cmd/internal/state"
	"harness/retro/ledger"
)

func (c *clone) agree() {
	c.t.Helper()
	must(c.t, c.state.SetConsent(state.Consent{Mode: state.Auto, Since: time.Now()}))
}

// wantRetro ends a session, and checks whether the worker would mine it.
func (c *clone) wantRetro(id string, want bool) {
	c.t.Helper()
	c.fire("SessionEnd", id)
	w := c.watch(id)
	ref, err := current(w)
	must(c.t, err)
	if got, err := w.wantsRetro(c.state, ref); got != want || err != nil {
		c.t.Errorf("%s: mined = %t, %v", id, got, err)
	}
}

func TestPlainShortSessionsSpendNoModelCall(t *testing.T) {
	const another = "Add a wish list."
	c := newClone(t, state.Auto, nil)
	for id, test := range map[string]struct {
		messages []string
		reviewed int
		want     bool
	}{
		"one prompt":        {[]string{request}, 0, false},
		"two requests":      {[]string{request, another}, 0, false},
		"a conversation":    {[]string{request, another, another}, 0, true},
		"a rule alone":      {[]string{lesson}, 0, true},
		"push-back":         {[]string{request, pushBack}, 0, true},
		"after its retro":   {[]string{request, lesson, another}, 2, false},
		"another push-back": {[]string{request, lesson, pushBack}, 2, true},
	} {
		if test.reviewed > 0 {
			must(t, c.state.Ledger().Retros().Append(ledger.Retro{Session: id, Turns: test.reviewed, Size: 1}))
		}
		c.turn(id, test.messages...)
		c.wantRetro(id, test.want)
	}
}

func TestOnlySessionsActiveSinceTheConsentAreMined(t *testing.T) {
	c := newClone(t, state.Nudge, nil)
	for _, id := range []string{"left open", "interrupted", "long turn"} {
		c.turn(id, request, lesson)
	}
	c.agree()
	c.append("left open", `{"type":"last-prompt"}`+"\n")
	c.append("interrupted", c.row("interrupted", pushBack))
	c.turn("long turn")
	// A file's clock is coarser than the consent's.
	for id, change := range map[string]time.Duration{"left open": time.Minute, "interrupted": time.Minute, "long turn": -time.Minute} {
		must(t, os.Chtimes(c.transcript(id), time.Time{}, time.Now().Add(change)))
		c.wantRetro(id, id != "left open")
	}
}

package classify

import "harness/retro/session"

// Kinds are the events that a Tracker draws on. Human events alone are enough, at a small loss of accuracy.
const Kinds = session.Human | session.Reply | session.ToolCall | session.Interrupt

// Tracker derives each message's context from the events before it. The zero value is ready, at any point of a session.
type Tracker struct{ next Message }

// Observe takes the session's next event, and returns a message if a person wrote it in the main conversation.
func (t *Tracker) Observe(event session.Event) (Message, bool) {
	if event.Agent != "" {
		return Message{}, false
	}
	switch event.Kind {
	case session.Reply:
		t.next.PrevReply, t.next.AfterInterrupt = event.Text, false
	case session.ToolCall:
		t.next.PrevTool, t.next.AfterInterrupt = event.Tool, false
	case session.Interrupt:
		t.next.AfterInterrupt = true
	case session.Human:
		message := t.next
		message.Text = event.Text
		message.Rejection = event.Via == session.Rejection
		// A review comment answers work that is already done, even as the first event.
		message.First = event.Turn == 1 && event.Via != session.Review && message.PrevReply == "" && message.PrevTool == nil
		t.next.AfterInterrupt = false
		return message, true
	}
	return Message{}, false
}

package ledger

import (
	"slices"
	"time"
)

// Result is how a prediction turned out.
type Result string

// The results.
const (
	Hit  Result = "hit"
	Miss Result = "miss"
)

// Prediction is what an agent expected before it acted, and later how that turned out.
type Prediction struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Claim   string    `json:"claim"`
	// Confidence is the chance, from 0 to 1, that the agent gave it; nil if it gave none.
	Confidence *float64 `json:"confidence,omitempty"`
	Category   string   `json:"category,omitempty"`
	// Result is empty while the prediction is open.
	Result Result `json:"result,omitempty"`
	Note   string `json:"note,omitempty"`
}

func (l Ledger) predictions() Log[Prediction] { return OpenLog[Prediction](l, "predictions") }

// Predict stores a prediction. A later record of it replaces an earlier one.
func (l Ledger) Predict(prediction Prediction) error { return l.predictions().Append(prediction) }

// Predictions returns the last record of each prediction, in the order in which they were made.
func (l Ledger) Predictions() ([]Prediction, error) {
	records, err := l.predictions().All()
	var latest []Prediction
	places := map[string]int{}
	for _, record := range records {
		if at, known := places[record.ID]; known {
			latest[at] = record
		} else {
			places[record.ID], latest = len(latest), append(latest, record)
		}
	}
	return latest, err
}

// Effect is what a skill did for the work.
type Effect string

// The effects.
const (
	Helped  Effect = "helped"
	Neutral Effect = "neutral"
	Hurt    Effect = "hurt"
)

// Valid reports whether the effect is one of the three.
func (e Effect) Valid() bool { return slices.Contains([]Effect{Helped, Neutral, Hurt}, e) }

// SkillTag is the judgement of one use of a skill.
type SkillTag struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Skill   string    `json:"skill"`
	Effect  Effect    `json:"outcome"`
	Note    string    `json:"note,omitempty"`
}

// SkillTags is the log of judged uses of skills.
func (l Ledger) SkillTags() Log[SkillTag] { return OpenLog[SkillTag](l, "skill-tags") }

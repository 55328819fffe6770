package learn

import (
	"harness/retro"
	"harness/retro/model"
	"harness/retro/provenance"
	"harness/retro/session"
)

// Report is a Result as `harness retro --json` prints it.
type Report struct {
	Lessons []ReportedLesson `json:"lessons"`
	Dropped []retro.Dropped  `json:"dropped"`
	// Publication is the first branch, and More the others, such as those of a backlog.
	Publication
	More     []Publication    `json:"more,omitempty"`
	Personal []retro.Lesson   `json:"personal,omitempty"`
	Preview  bool             `json:"preview"`
	Miner    string           `json:"miner"`
	Notes    []string         `json:"notes,omitempty"`
	Cost     model.Cost       `json:"cost"`
	Coverage session.Coverage `json:"coverage"`
}

// ReportedLesson is one lesson of a plan.
type ReportedLesson struct {
	retro.Lesson
	Files    []string           `json:"files"`
	Reason   string             `json:"reason"`
	Declined []string           `json:"declined,omitempty"`
	Proof    provenance.Proof   `json:"proof,omitzero"`
	Verdict  provenance.Verdict `json:"verdict,omitzero"`
}

// Publication is one branch and its pull request. Next says what is left for the person to do.
type Publication struct {
	Diff        string `json:"diff"`
	Branch      string `json:"branch"`
	PullRequest string `json:"pull_request"`
	Title       string `json:"title,omitempty"`
	Body        string `json:"body,omitempty"`
	Next        string `json:"next,omitempty"`
}

// Report returns the result in the form that programs read.
func (r Result) Report() Report {
	report := Report{Dropped: r.Dropped, Personal: r.Personal, Preview: r.Preview, Miner: r.Miner, Notes: r.Notes, Cost: r.Cost, Coverage: r.Coverage}
	for i, delivery := range r.Deliveries {
		for _, item := range delivery.Items {
			item.Lesson.Target = item.Target
			report.Lessons = append(report.Lessons, ReportedLesson{item.Lesson, item.Paths(), item.Reason, item.Declined, item.Proof, item.Verdict})
		}
		if i == 0 {
			report.Publication = delivery.Publication
		} else {
			report.More = append(report.More, delivery.Publication)
		}
	}
	return report
}

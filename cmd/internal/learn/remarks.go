package learn

import (
	"fmt"

	"harness/retro/ledger"
	"harness/retro/mine"
)

// remarks are the missed predictions and the skills tagged as hurt. They only help a miner, so a log that cannot be
// read gives none; `harness stats` says why.
func (r *run) remarks() []mine.Remark {
	var remarks []mine.Remark
	predictions, _ := r.ws.State.Ledger().Predictions()
	for _, p := range predictions {
		if p.Result == ledger.Miss {
			remarks = append(remarks, mine.Remark{Session: p.Session, Text: fmt.Sprintf("wrongly expected: %s; note: %s", p.Claim, p.Note)})
		}
	}
	tags, _ := r.ws.State.Ledger().SkillTags().All()
	for _, tag := range tags {
		if tag.Effect == ledger.Hurt {
			remarks = append(remarks, mine.Remark{Session: tag.Session, Text: fmt.Sprintf("the skill %s hurt; note: %s", tag.Skill, tag.Note)})
		}
	}
	return remarks
}

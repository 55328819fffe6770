package mine

import (
	"strings"

	"harness/retro"
)

// Remark is a setback that an agent recorded itself. It shows a miner where to look, and is no evidence.
type Remark struct {
	// Session is empty if the agent's shell did not say.
	Session string
	Text    string
}

// describeRemarks lists only those made in this session, since its provider is to see no other's words.
func (r *Record) describeRemarks(remarks []Remark) []item {
	var items []item
	for _, remark := range remarks {
		if remark.Session != "" && strings.HasPrefix(r.Ref.ID, remark.Session) {
			items = append(items, item{text: retro.Clip(remark.Text, 2*ruleChars)})
		}
	}
	return items
}

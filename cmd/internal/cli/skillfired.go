package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"harness/cmd/internal/console"
	"harness/cmd/internal/journal"
	"harness/retro/ledger"
)

func newSkillFiredCommand(con *console.Console) *cobra.Command {
	var tag ledger.SkillTag
	command := &cobra.Command{
		Use:     "skill-fired NAME --outcome helped|neutral|hurt",
		Short:   "Record what a skill did for the work",
		Example: `  harness skill-fired release --outcome hurt --note "It names a script that is gone"`,
		Args:    oneArg("the name of one skill"),
	}
	effect := command.Flags().String("outcome", "", "the skill's `effect`: helped, neutral or hurt")
	offer(command, "outcome", "helped", "neutral", "hurt")
	command.Flags().StringVar(&tag.Note, "note", "", "why, as `text`")
	command.Flags().StringVar(&tag.Session, "session", "", "the session's `id` (default: the one whose shell this is)")
	return onJournal(con, command, func(j journal.Journal, args []string) (ledger.SkillTag, error) {
		if tag.Skill, tag.Effect = args[0], ledger.Effect(strings.ToLower(*effect)); !tag.Effect.Valid() || strings.Trim(tag.Skill, " /$") == "" {
			return tag, usagef("give the skill's name, and --outcome helped, neutral or hurt")
		}
		return j.Tag(tag)
	}, func(tag ledger.SkillTag) { con.Linef("Recorded %s as %s.", tag.Skill, tag.Effect) })
}

package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"harness/cmd/internal/sessions"
)

// sinceFlag is a moment in the past, given as an age or a date. Its zero value is the beginning of time.
type sinceFlag struct {
	time.Time
	given string
}

func (s *sinceFlag) String() string { return s.given }
func (s *sinceFlag) Type() string   { return "age" }

func (s *sinceFlag) Set(value string) error {
	s.given = value
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			s.Time = moment
			return nil
		}
	}
	value = strings.ToLower(value)
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if count, err := strconv.Atoi(strings.TrimSuffix(value, unit)); err == nil && count >= 0 && strings.HasSuffix(value, unit) {
			s.Time = time.Now().AddDate(0, 0, -count*days)
			return nil
		}
	}
	age, err := time.ParseDuration(value)
	if err != nil || age < 0 {
		return errors.New("give an age such as 90m, 12h, 14d or 2w, or a date such as 2026-03-09")
	}
	s.Time = time.Now().Add(-age)
	return nil
}

// sessionFlags adds the flags that name a session.
func sessionFlags(command *cobra.Command) *sessions.Choice {
	var choice sessions.Choice
	command.Flags().StringVar(&choice.Transcript, "transcript", "", "read the session in this `file`, whichever agent wrote it")
	command.Flags().StringVar(&choice.ID, "session", "", "read the session with this `id`; its start is enough")
	return &choice
}

// offer makes the shell complete a flag with these values.
func offer(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// oneArg is cobra.ExactArgs(1), with a message that says what is wanted.
func oneArg(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("give " + what)
		}
		return nil
	}
}

// someWords is cobra.MinimumNArgs(1), with a message that says what is wanted.
func someWords(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		return oneArg(what)(command, args[:min(len(args), 1)])
	}
}

package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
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

package retro

import (
	"cmp"
	"slices"
)

// MaxLessons is the most that one pull request proposes.
const MaxLessons = 3

// Matches reports whether two lessons have one root cause.
func (l Lesson) Matches(other Lesson) bool {
	if l.ID == other.ID || l.SameAs == other.ID || other.SameAs == l.ID {
		return true
	}
	if (l.Action == Remove) != (other.Action == Remove) || l.Dir != other.Dir && l.Dir != "" && other.Dir != "" {
		return false
	}
	if l.Recipe != nil && other.Recipe != nil && l.Recipe.Kind == other.Recipe.Kind {
		return l.Recipe.Value == other.Recipe.Value
	}
	return Same(l.Rule, other.Rule)
}

// Absorb returns the lesson with the evidence of a later one that matches it. It keeps its id, and takes the later
// wording unless that is less sure.
func (l Lesson) Absorb(later Lesson) Lesson {
	merged := later
	if later.Tentative && !l.Tentative {
		merged = l
	}
	merged.ID, merged.SameAs = l.ID, ""
	merged.Explicit = l.Explicit || later.Explicit
	merged.Cost = max(l.Cost, later.Cost)
	merged.Evidence = slices.Clone(later.Evidence)
	for _, evidence := range l.Evidence {
		if at := slices.IndexFunc(merged.Evidence, evidence.sameMoment); at < 0 {
			merged.Evidence = append(merged.Evidence, evidence)
		} else {
			// A fork's replay belongs to the session in which it was first seen.
			merged.Evidence[at].Session, merged.Evidence[at].Turn = evidence.Session, evidence.Turn
		}
	}
	return merged
}

func (e Evidence) sameMoment(other Evidence) bool {
	if e.Event != "" && other.Event != "" {
		return e.Event == other.Event
	}
	return e.Session == other.Session && e.Turn == other.Turn && e.Time.Equal(other.Time)
}

// Overturns reports whether the lesson is the person's change of mind about another.
func (l Lesson) Overturns(other Lesson) bool {
	if l.Tentative || l.Scope != other.Scope || l.Dir != other.Dir || l.Action == Remove || other.Action == Remove {
		return false
	}
	isLast := func(e Evidence) bool {
		return !slices.ContainsFunc(other.Evidence, func(o Evidence) bool { return !e.follows(o) })
	}
	return slices.ContainsFunc(l.Evidence, isLast) && MeaningOf(l.Rule).Contradicts(MeaningOf(other.Rule))
}

func (e Evidence) follows(other Evidence) bool {
	if e.Session != "" && e.Session == other.Session {
		return e.Turn > other.Turn
	}
	return e.Time.After(other.Time)
}

// Group merges the lessons that have one root cause, in the order of their first appearance.
func Group(lessons []Lesson) []Lesson {
	var groups []Lesson
	for _, lesson := range lessons {
		at := slices.IndexFunc(groups, lesson.Matches)
		if at < 0 {
			groups = append(groups, lesson)
			continue
		}
		// A repeat is often curt, so the wording that says more is kept.
		if first := groups[at]; len(MeaningOf(first.Rule).Terms()) >= len(MeaningOf(lesson.Rule).Terms()) {
			lesson.ID = first.ID
			groups[at] = lesson.Absorb(first)
		} else {
			groups[at] = first.Absorb(lesson)
		}
	}
	return groups
}

// Rank orders lessons by recurrence, explicitness and cost; ties keep their order.
func Rank(lessons []Lesson) {
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return cmp.Compare(b.weight(), a.weight()) })
}

// weight counts another session for more than any repeat within one, since it shows that the point outlived a task.
func (l Lesson) weight() int {
	sessions := len(l.Sessions())
	weight := 8*sessions + 2*min(len(l.Evidence)-sessions, 3) + min(l.Cost, 3)
	if l.Explicit {
		weight += 3
	}
	if l.Verified() {
		weight += 2
	}
	return weight
}

package insight

import (
	"cmp"
	"slices"
	"strings"

	"harness/retro/session"
)

// SkillUse is how far one skill got into sessions. The numbers count episodes in a report, and sessions in an audit.
type SkillUse struct {
	Name string `json:"name"`
	// Path is the file that really runs; it is empty if neither the host nor the repository says.
	Path string `json:"path"`
	// Tracked is true if the file is the repository's.
	Tracked   bool `json:"tracked"`
	Listed    int  `json:"listed"`
	Mentioned int  `json:"mentioned"`
	Injected  int  `json:"injected"`
	Read      int  `json:"read"`
	Edited    int  `json:"edited"`
	// Runs counts the episodes that followed the skill, and Corrected those whose next message pushed back.
	Runs      int            `json:"runs"`
	Corrected int            `json:"corrected"`
	Usage     session.Tokens `json:"usage"`

	file File
	// runs are the episodes that followed the skill, and preludes and sequels the requests for routine steps beside one.
	runs, preludes, sequels []moment
}

// moment is an episode in its session.
type moment struct {
	*Episode
	session *Summary
}

// Met reports whether the skill was more than listed.
func (s *SkillUse) Met() bool { return s.Mentioned+s.Injected+s.Read+s.Edited > 0 }

// skillTable gathers the uses of skills.
type skillTable struct {
	project Project
	uses    []*SkillUse
	byLoad  map[[2]string]*SkillUse
	// counted keeps a counter from rising twice for one unit, be that an episode or a session.
	counted map[*int]any
}

// skillUses tallies the sessions' skills, the most used first. Unit says what the counters count.
func skillUses(project Project, sessions []*Summary, unit func(moment) any) []*SkillUse {
	t := skillTable{project: project, byLoad: map[[2]string]*SkillUse{}, counted: map[*int]any{}}
	for _, s := range sessions {
		for _, load := range s.Listed {
			t.raise(&t.of(load).Listed, s)
		}
		for i, episode := range s.Episodes {
			t.addLoads(moment{episode, s}, s.Episodes[:i], s.Episodes[i+1:], unit(moment{episode, s}))
		}
	}
	named := map[Term][]*SkillUse{}
	for _, use := range t.uses {
		named[nameOf(use.Name)] = append(named[nameOf(use.Name)], use)
	}
	for _, m := range moments(sessions) {
		for _, name := range m.Names {
			for _, use := range named[name] {
				t.raise(&use.Mentioned, unit(m))
			}
		}
	}
	slices.SortStableFunc(t.uses, func(a, b *SkillUse) int {
		return cmp.Or(b.Runs-a.Runs, b.Injected+b.Read-a.Injected-a.Read, b.Mentioned+b.Edited-a.Mentioned-a.Edited, cmp.Compare(a.Name, b.Name))
	})
	return t.uses
}

func moments(sessions []*Summary) []moment {
	var all []moment
	for _, s := range sessions {
		for _, episode := range s.Episodes {
			all = append(all, moment{episode, s})
		}
	}
	return all
}

func (t *skillTable) raise(counter *int, unit any) {
	if t.counted[counter] != unit {
		t.counted[counter] = unit
		*counter++
	}
}

// of returns the row of a load's file. A load with no path joins the row of its name.
func (t *skillTable) of(load Load) *SkillUse {
	key := [2]string{load.Name, load.Path}
	if use := t.byLoad[key]; use != nil {
		return use
	}
	file, tracked := t.project.skill(load)
	found := SkillUse{Name: cmp.Or(file.Name, load.Name), Path: cmp.Or(file.Path, load.Path), Tracked: tracked, file: file}
	at := slices.IndexFunc(t.uses, func(use *SkillUse) bool {
		if use.Path != "" && use.Path == found.Path {
			return true
		}
		// A plugin's folder changes with its version.
		return use.Name == found.Name && !use.Tracked && !tracked && (use.Path == "" || found.Path == "" || strings.Contains(use.Name, ":"))
	})
	if at < 0 {
		at, t.uses = len(t.uses), append(t.uses, &found)
	}
	t.uses[at].Path = cmp.Or(found.Path, t.uses[at].Path)
	t.byLoad[key] = t.uses[at]
	return t.uses[at]
}

func (t *skillTable) addLoads(m moment, earlier, later []*Episode, unit any) {
	for _, load := range m.Loads {
		use := t.of(load)
		use.Usage.Add(load.Usage)
		t.raise(map[How]*int{Injected: &use.Injected, BodyRead: &use.Read, Edited: &use.Edited}[load.How], unit)
		if !load.Runs || slices.Contains(use.runs, m) {
			continue
		}
		use.Runs, use.runs = use.Runs+1, append(use.runs, m)
		if load.Name != m.skill() {
			continue
		}
		if n := len(earlier); n > 0 && earlier[n-1].isRoutine() {
			use.preludes = append(use.preludes, use.byHand(m, earlier[n-1], prepares))
		}
		if len(later) > 0 && later[0].PushBack {
			use.Corrected++
		} else if len(later) > 0 && later[0].isRoutine() {
			use.sequels = append(use.sequels, use.byHand(m, later[0], finishes))
		}
	}
}

// owned aims a proposal at the skill's file, and says who can change that and who else uses it.
func (s *SkillUse) owned(project Project, p Proposal) Proposal {
	if p.Target, p.Owner = cmp.Or(s.Path, s.Name), You; s.Tracked {
		p.Owner, p.UsedBy = Maintainers, project.dependants(s.file)
	}
	return p
}

// usualSteps lists the steps that at least some of the episodes ran, in the order of their first appearance.
func usualSteps(episodes []moment, atLeast int) []string {
	counts := map[string]int{}
	var steps []string
	for _, m := range episodes {
		for _, step := range m.Steps {
			if counts[step]++; counts[step] == 1 {
				steps = append(steps, step)
			}
		}
	}
	return slices.DeleteFunc(steps, func(step string) bool { return counts[step] < atLeast })
}

func confidence(times int) Level {
	switch {
	case times >= 10:
		return High
	case times >= 5:
		return Medium
	}
	return Low
}

package insight

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"

	"harness/retro/classify"
	"harness/retro/session"
	"harness/retro/shell"
)

// Record gathers a session's events into episodes, calls and responses.
type Record struct {
	ref   session.Ref
	root  string
	since time.Time

	episodes  []*Episode
	calls     []*call
	responses []response
	// listed maps the skills that the host offered to their files, where it names them.
	listed      map[string]string
	agents      map[string]*agent
	claims      []claim
	commits     []string
	intent      string
	compactions int
	// plan is the first that was presented, written or handed over.
	plan *plan

	tracker classify.Tracker
	open    map[string]*call
	// idle is true if the agent has had the last word, so that whatever comes next is the person's doing.
	idle bool
}

// call is a tool call with its result.
type call struct {
	commandLine
	episode *Episode
	time    time.Time
	verb    session.Verb
	command uint64
	paths   []string
	outcome session.Outcome
	bytes   int
	// delegated is true for a subagent's call.
	delegated, ranged bool
	// response is the index of the response that made the call, and context counts the compactions before it.
	response, context int
}

// response is one model response in the main conversation.
type response struct {
	session.Tokens
	episode *Episode
	time    time.Time
	context int
}

// agent is a subagent's work.
type agent struct {
	episode *Episode
	usage   session.Tokens
	calls   []*call
}

// NewRecord starts the record of a session from a moment on. Paths become relative to root, which defaults to the
// session's folder.
func NewRecord(ref session.Ref, root string, since time.Time) *Record {
	return &Record{
		ref: ref, root: slashed(cmp.Or(root, ref.Dir)), since: since,
		listed: map[string]string{}, agents: map[string]*agent{}, open: map[string]*call{},
	}
}

// Visit takes the session's next event.
func (r *Record) Visit(event session.Event) {
	message, _ := r.tracker.Observe(event)
	if event.Kind == session.SkillSeen && event.Skill.Exposure == session.Listed {
		r.listed[fullName(event.Skill)] = r.relative(event.Skill.Path)
		return
	}
	if !event.Time.IsZero() && event.Time.Before(r.since) {
		return
	}
	main := event.Agent == ""
	if len(r.episodes) == 0 || event.Kind == session.Human || event.Kind == session.SkillSeen && main && r.idle {
		r.startEpisode(event)
	}
	episode := r.episodeOf(event)
	switch event.Kind {
	case session.Human:
		r.addRequest(episode, event, message)
	case session.ToolCall:
		r.addCall(episode, event)
	case session.ToolResult:
		r.addResult(event)
	case session.Usage:
		r.addUsage(episode, event)
	case session.SkillSeen:
		r.addLoad(episode, event)
	default:
		if main {
			r.addMoment(episode, event)
		}
	}
	if main && !event.Kind.Has(session.Usage|session.Compaction) {
		r.idle = event.Kind.Has(session.Reply | session.Interrupt)
	}
}

func (r *Record) startEpisode(event session.Event) {
	episode := &Episode{Turn: event.Turn, Time: event.Time}
	if event.ID != "" {
		// Some hosts number their events anew in each session; a replay keeps the words too.
		episode.Key = hash(event.ID + event.Text)
	}
	r.episodes = append(r.episodes, episode)
}

// episodeOf goes by the time for a subagent, whose events may come after all others.
func (r *Record) episodeOf(event session.Event) *Episode {
	at := len(r.episodes) - 1
	for event.Agent != "" && !event.Time.IsZero() && at > 0 && r.episodes[at].Time.After(event.Time) {
		at--
	}
	return r.episodes[at]
}

func (r *Record) addRequest(episode *Episode, event session.Event, message classify.Message) {
	if len(r.episodes) == 1 {
		r.intent = intentOf(event.Text)
	}
	if ordersPlan(event.Text) {
		r.addPlan(episode)
	}
	episode.Via, episode.Length = event.Via, len(event.Text)
	episode.Request, episode.Names = TermsOf(event.Text), namesIn(event.Text)
	if (event.Turn > 1 || len(r.episodes) > 1) && event.Via != session.Arguments { // before that there is nothing to push back on
		class := classify.Score(message).Class
		episode.PushBack, episode.statesRule = class.IsPushBack(), class == classify.Lesson
	}
}

func (r *Record) addMoment(episode *Episode, event session.Event) {
	switch event.Kind {
	case session.Reply:
		if r.addClaims(episode, event); strings.Contains(event.Text, "<proposed_plan>") {
			r.addPlan(episode)
		}
	case session.CarriedPlan:
		r.addPlan(episode)
		r.intent = cmp.Or(r.intent, plannedWork)
	case session.Subagent:
		episode.Delegations++
	case session.Compaction:
		r.compactions++
	}
}

func (r *Record) addCall(episode *Episode, event session.Event) {
	tool := event.Tool
	c := &call{
		episode: episode, time: event.Time, verb: tool.Verb, ranged: tool.Ranged,
		delegated: event.Agent != "", response: len(r.responses), context: r.compactions,
	}
	names := tool.Paths
	if tool.Verb == session.Shell {
		c.commandLine, names = readCommandLine(tool.Command, slashed(r.ref.Dir))
		c.command = hash(tool.Command)
	}
	for _, name := range names {
		if !strings.Contains(name, shell.Unknown) {
			c.paths = append(c.paths, unique.Make(r.relative(name)).Value()) // most recur
		}
	}
	r.calls, r.open[tool.CallID] = append(r.calls, c), c
	if episode.Calls++; c.delegated {
		delegate := r.agent(event.Agent, episode)
		delegate.calls = append(delegate.calls, c)
		return
	}
	if presentsPlan(tool) {
		r.addPlan(episode)
	}
	episode.Steps = addNew(episode.Steps, c.steps...)
	if len(c.steps) > 1 && !c.roles.has(ships|acts) {
		episode.Chains = addNew(episode.Chains, strings.Join(c.steps, " && "))
	}
}

func (r *Record) addResult(event session.Event) {
	c := r.open[event.Tool.CallID]
	if c == nil {
		return
	}
	delete(r.open, event.Tool.CallID)
	c.outcome, c.bytes = event.Tool.Outcome, event.Tool.OutputBytes
	if c.outcome == session.Succeeded && c.roles.has(tests|checks) && !c.roles.has(ships) && showsFailure(event.Text) {
		c.outcome = session.Failed // a pipe hid the exit status
	}
	if made := commitsIn(event.Text); made != nil && c.verb == session.Shell && c.roles != looks { // also by an alias or a script
		r.commits, c.steps, c.roles = addNew(r.commits, made...), addNew(c.steps, "git commit"), c.roles|ships
	}
	for _, name := range c.changed() {
		c.episode.Edits++
		if skill := SkillOf(name); skill != "" {
			c.episode.Loads = addNew(c.episode.Loads, Load{Name: skill, Path: name, How: Edited})
		}
	}
}

func (r *Record) addUsage(episode *Episode, event session.Event) {
	episode.Usage.Add(*event.Usage)
	if load := episode.skillAt(event.Time); load != nil {
		load.Usage.Add(*event.Usage)
	}
	if event.Agent != "" {
		r.agent(event.Agent, episode).usage.Add(*event.Usage)
		return
	}
	r.responses = append(r.responses, response{*event.Usage, episode, event.Time, r.compactions})
}

func (r *Record) addLoad(episode *Episode, event session.Event) {
	load := Load{Name: fullName(event.Skill), Path: r.relative(event.Skill.Path), How: Injected, Runs: event.Agent == "", time: event.Time}
	if n := len(r.calls); n > 0 && r.calls[n-1].verb == session.Read && r.calls[n-1].outcome == "" && slices.Contains(r.calls[n-1].paths, load.Path) {
		// A host that lists a skill with its file has the agent load it by reading.
		load.How, load.Runs = BodyRead, load.Runs && r.listed[load.Name] != ""
	}
	episode.Loads = append(episode.Loads, load)
}

func (r *Record) agent(name string, episode *Episode) *agent {
	if r.agents[name] == nil {
		r.agents[name] = &agent{episode: episode}
	}
	return r.agents[name]
}

// ownCalls returns the calls of the main conversation.
func (r *Record) ownCalls() []*call {
	return slices.DeleteFunc(slices.Clone(r.calls), func(c *call) bool { return c.delegated })
}

// changed lists the files of the project that the call changed, which leaves out notes, plans and scratch files.
func (c *call) changed() []string {
	if c.verb != session.Edit && c.verb != session.Shell || c.outcome != session.Succeeded && c.outcome != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.paths), func(name string) bool {
		return isOutside(name) && SkillOf(name) == "" && (strings.Contains(name, "/tmp/") || strings.HasPrefix(name, "/dev/") || !isCode(name))
	})
}

// Empty reports whether nothing happened in the record.
func (r *Record) Empty() bool { return len(r.episodes) == 0 }

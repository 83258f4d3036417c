package view

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// verbWidth is the column that says what a role does, with the gap after it.
const verbWidth = 10

// Detail is how much of a run a [Story] tells.
type Detail int

const (
	// Progress is who does what. It leaves requests to [Request], and the end to [Ending].
	Progress Detail = iota
	// Log adds what agents say, what tools return, requests and every stop.
	Log
)

// A Story tells a run's events in order, one aligned line for each that matters.
type Story struct {
	file   File
	detail Detail
	// roleWidth grows when an edit of the org file adds a role.
	roleWidth atomic.Int64
	workspace string
	lead      string
	tasks     map[string]*api.Task
	// open has the ids of the open tasks, in order of creation.
	open  []string
	turns map[string]*turn
	// removed has the roles that the org file has lost, in lower case.
	removed map[string]bool
	// pauses has the reset time last told of each provider that is paused.
	pauses map[string]time.Time
	// waited has the roles that were told to wait for the budget, and hungry since when
	// each has waited for memory.
	waited map[string]bool
	hungry map[string]time.Time
	// stop is the reason for which the run is stopping or has paused.
	stop string
}

// A turn is what a story remembers of a role's present turn.
type turn struct {
	// begun says that the role has started before, and told that this turn has had a line.
	begun, told bool
	// mailed is the role that it last wrote to, and allowed what its policy last allowed.
	mailed, allowed string
	// failure is the one last told.
	failure string
	// trimmed says that a trim has been told, and denials are the reasons told of calls yet to end.
	trimmed bool
	denials []string
	// calls has the tool calls that are running, by id, and latest is the one told last.
	calls  map[string]string
	latest string
}

// NewStory begins a story. The status names the roles, and the tasks that were
// created before the first event told.
func NewStory(file File, s api.Status, detail Detail) *Story {
	story := &Story{
		file: file, workspace: s.Workspace, detail: detail,
		tasks: map[string]*api.Task{}, turns: map[string]*turn{}, removed: map[string]bool{},
		pauses: map[string]time.Time{}, waited: map[string]bool{}, hungry: map[string]time.Time{},
	}
	for _, r := range s.Roles {
		story.makeRoom(r.ID)
	}
	if len(s.Roles) > 0 {
		story.lead = s.Roles[0].ID
	}
	for _, t := range s.Tasks {
		story.track(t)
	}
	return story
}

func (s *Story) makeRoom(role string) {
	s.roleWidth.Store(max(s.roleWidth.Load(), int64(safe.Width(role))))
}

// An entry is what is told of one event. Its text is not yet safe.
type entry struct {
	tone       tty.Tone
	verb, text string
	// role replaces the event's.
	role string
	// whole says that the text matters too much to be cut to one row.
	whole bool
	// exact is quoted below it, character for character.
	exact string
}

// Tell returns the lines for the next event, or none for bookkeeping.
func (s *Story) Tell(style tty.Style, event api.Event) (string, error) {
	tell := tellers[event.Type]
	if tell == nil {
		return "", nil
	}
	f := facts{Event: event}
	if err := event.Decode(&f.fields); err != nil {
		return "", fmt.Errorf("event %d (%s) cannot be read: %w\n  see it with: agentrt logs --run %s --json", event.Seq, event.Type, err, event.Run)
	}
	f.Hint = s.file.Hint(f.Hint)
	f.turn = s.turnOf(event.Role)
	e := tell(s, f)
	if e.verb == "" {
		return "", nil
	}
	f.turn.told = f.turn.told || e.tone != tty.Faint
	if e.role == "" {
		e.role = event.Role
	}
	return s.write(style, event.Time, e), nil
}

func (s *Story) turnOf(role string) *turn {
	if s.turns[role] == nil {
		s.turns[role] = &turn{}
	}
	return s.turns[role]
}

// Spent is a line that says what the run has cost so far.
func (s *Story) Spent(style tty.Style, at time.Time, status api.Status) string {
	return s.write(style, at, entry{tone: tty.Faint, verb: "spent", text: cost(status)})
}

// Aside is a line about the run that comes from no event. It may be called
// while another goroutine tells the story.
func (s *Story) Aside(style tty.Style, verb, text string) string {
	return s.write(style, time.Now(), entry{tone: tty.Warning, verb: verb, text: text, whole: true})
}

func (s *Story) write(style tty.Style, at time.Time, e entry) string {
	p := &page{Style: style}
	when, role, verb := at.Local().Format(time.TimeOnly)+"  ", pad(safe.Line(e.role), int(s.roleWidth.Load())+2), pad(e.verb, verbWidth)
	head := p.Paint(tty.Faint, when) + p.Paint(tty.Name, role) + p.Paint(e.tone, verb)
	indent := safe.Width(when + role + verb)
	switch {
	case e.whole:
		p.hang(head, indent, safe.Lines(strings.TrimSpace(e.text)))
	case e.tone == tty.Faint:
		p.line("%s%s", head, p.Paint(tty.Faint, p.clip(indent, safe.Line(e.text))))
	default:
		p.line("%s%s", head, p.clip(indent, safe.Line(e.text)))
	}
	if e.exact != "" {
		p.exact(indent, e.exact)
	}
	return p.String()
}

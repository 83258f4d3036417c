package watch

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// A model is all that the view knows. Only Bubble Tea's loop touches it.
type model struct {
	Options
	ctx     context.Context
	console *runtime.Console
	style   tty.Style
	height  int

	status  api.Status
	trouble error
	members []view.Member
	tasks   []api.Task
	archive archive
	skipped bool
	// unread counts the letters that have come since the mail was last looked at.
	unread int

	// chosen is the topic of the transcript, and at the place in that.
	chosen topic
	at     place
	// unfolded keeps resting roles in a tree that does not fit, and zoomed gives the
	// lists' rows to the transcript.
	unfolded, zoomed bool
	// review is nil while no request is on the screen. postponed are those put off.
	review    *review
	postponed map[string]bool
	draft     *draft
	// last is how the last order went. It is shown until the next key.
	last outcome

	watched   watched
	unwatch   context.CancelFunc
	suspended bool

	layout
}

// watched is a role that a process has been told a person looks at.
type watched struct{ url, role string }

// An outcome is how an order went.
type outcome struct {
	receipt string
	err     error
}

func newModel(ctx context.Context, console *runtime.Console, o Options, color bool) *model {
	return &model{Options: o, ctx: ctx, console: console, style: tty.Style{Color: color}, postponed: map[string]bool{}, unwatch: func() {}}
}

func (*model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.style.Columns, m.height = msg.Width, msg.Height
	case news:
		m.take(msg)
	case trouble:
		m.trouble, m.status.Service = msg.err, msg.service
	case read:
		msg.apply()
	case outcome:
		cmd = m.conclude(msg)
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		cmd = m.paste(msg)
	default:
		return m, nil
	}
	if m.chosen.role == view.Operator {
		m.unread = 0
	}
	cmd = tea.Batch(cmd, m.present(), m.watch())
	m.arrange(time.Now())
	return m, cmd
}

func (m *model) take(n news) {
	if n.status.Run != m.status.Run {
		m.archive, m.chosen, m.at, m.review = archive{}, topic{}, place{}, nil
		m.status, m.unread, m.last = api.Status{}, 0, outcome{}
		clear(m.postponed)
		if len(n.status.Roles) == 1 {
			m.chosen.role = n.status.Roles[0].ID
		}
	}
	for _, letter := range n.status.Mail {
		if !slices.ContainsFunc(m.status.Mail, func(known api.Letter) bool { return known.ID == letter.ID }) {
			m.unread++
		}
	}
	slices.SortFunc(n.status.Pending, oldestFirst)
	m.status, m.trouble, m.skipped = n.status, nil, n.skipped
	m.members, m.tasks = view.Members(n.status), view.Agenda(n.status.Tasks)
	for _, line := range n.lines {
		m.archive.add(line)
	}
}

// oldestFirst goes by the numbers in the requests' ids.
func oldestFirst(a, b api.Request) int {
	return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
}

// present keeps a request on the screen for as long as it waits, and then brings
// up the next.
func (m *model) present() tea.Cmd {
	if m.review != nil && (m.cramped() || !slices.ContainsFunc(m.status.Pending, m.review.is)) {
		m.review = nil
	}
	next := slices.IndexFunc(m.status.Pending, func(r api.Request) bool { return !m.postponed[r.ID] })
	if m.review != nil || next < 0 || m.cramped() {
		return nil
	}
	return m.bringUp(next)
}

func (m *model) bringUp(pending int) tea.Cmd {
	m.review = &review{Request: m.status.Pending[pending]}
	return m.review.restart()
}

// watch has the chosen role parked last.
func (m *model) watch() tea.Cmd {
	var now watched
	if view.Live(m.status) && m.chosen.role != "" && m.chosen.role != view.Operator {
		now = watched{m.status.URL, m.chosen.role}
	}
	if now == m.watched {
		return nil
	}
	m.unwatch()
	if m.watched = now; now.role == "" {
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.unwatch = cancel
	return func() tea.Msg {
		_ = m.console.Watch(ctx, now.role) // it fails when the run has gone, which the feed shows
		return nil
	}
}

// decider returns a way to decide the request under review, and no other.
func (m *model) decider() func(context.Context, api.Decision) error {
	run, id := m.status.Run, m.review.ID
	return func(ctx context.Context, d api.Decision) error {
		d.Run = run
		return m.console.Decide(ctx, id, d)
	}
}

func (m *model) conclude(o outcome) tea.Cmd {
	m.last = o
	if d := m.draft; d != nil && d.sending {
		if d.sending = false; o.err == nil { // or else its text is not lost
			m.draft = nil
		}
	}
	if m.review != nil && m.review.stage == sending && o.err == nil {
		return nil // the next news takes it away
	}
	return m.distract()
}

// distract takes back whatever was begun with a request, since the person is
// doing something else.
func (m *model) distract() tea.Cmd {
	if m.review == nil {
		return nil
	}
	return m.review.restart()
}

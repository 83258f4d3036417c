package watch

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

// readingTime is how long a request must be in sight, with no typing, before a key
// decides it. What is typed sooner was meant for something else.
const readingTime = 500 * time.Millisecond

// A stage is how near a person is to deciding a request.
type stage int

const (
	reading    stage = iota // keys do not count yet
	open                    // they do
	confirming              // Enter sends the decision
	sending
)

// A review is a request on the screen. To approve it takes all of: its reading
// time, every row having been in sight, a key, and Enter.
type review struct {
	api.Request
	stage    stage
	decision api.Decision
	// waits counts the reading times begun, of which only the last counts.
	waits int

	// rows are laid out for columns, and height of them are in sight from top.
	rows                 []string
	columns, top, height int
	// seen says that every row has been in sight.
	seen bool
}

// read ends a reading time.
type read struct {
	review *review
	wait   int
}

// restart begins the reading time anew.
func (r *review) restart() tea.Cmd {
	r.stage = reading
	r.waits++
	done := read{r, r.waits}
	return tea.Tick(readingTime, func(time.Time) tea.Msg { return done })
}

func (done read) apply() {
	if r := done.review; r.stage == reading && r.waits == done.wait {
		r.stage = open
	}
}

// fit lays the request out in at most height rows.
func (r *review) fit(style tty.Style, height int) {
	if style.Columns != r.columns {
		r.rows, r.columns, r.top = split(view.Request(style, r.Request)+view.Always(style, r.Request)), style.Columns, 0
	}
	r.height = min(len(r.rows), height)
	r.turn(0)
}

// turn goes some pages on or back. There is no way to jump over one.
func (r *review) turn(pages int) {
	r.top = max(min(r.top+pages*max(r.height-1, 1), len(r.rows)-r.height), 0)
	r.seen = r.seen || r.top+r.height == len(r.rows)
}

func (r *review) long() bool { return r.height < len(r.rows) }

// position is empty if the whole request is in sight.
func (r *review) position() string {
	if !r.long() {
		return ""
	}
	return fmt.Sprintf("rows %d-%d of %d", r.top+1, r.top+r.height, len(r.rows))
}

// choose takes a key that asks to approve, and reports whether it was one.
func (r *review) choose(key string) bool {
	if r.stage != open || !r.seen || r.Kind == "question" || key != "y" && (key != "a" || r.Kind != "approval") {
		return false
	}
	r.stage, r.decision = confirming, api.Decision{Approve: true, Always: key == "a"}
	return true
}

// prompt is the row below the request.
func (r *review) prompt(style tty.Style) string {
	switch r.stage {
	case reading:
		return style.Paint(tty.Faint, "  keys count in a moment")
	case confirming:
		what := r.ID
		if r.decision.Always {
			what += " always"
		} else if r.Kind == "approval" {
			what += " once"
		}
		return style.Paint(tty.Chosen, " Approve "+what+"? ") + " " + legend(style, hint{"enter", "yes"}, hint{"any other key", "no"})
	case sending:
		return style.Paint(tty.Faint, "  sending")
	}
	var hints []hint
	switch {
	case r.Kind == "question":
		hints = []hint{{"enter", "answer"}}
	case !r.seen:
		hints = []hint{{"space", "read on, to approve"}}
	case r.Kind == "approval":
		hints = []hint{{"y", "approve once"}, {"a", "always"}}
	default:
		hints = []hint{{"y", "approve"}}
	}
	return "  " + legend(style, append(hints, hint{"n", "deny"}, hint{"esc", "later"})...)
}

func (r *review) is(request api.Request) bool { return r.ID == request.ID && r.Text == request.Text }

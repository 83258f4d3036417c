package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// How much of its conduct a run's digest keeps. The journal has the rest.
const (
	mostFiles   = 10_000
	mostDenials = 500
	mostRulings = 500
	longestText = 2 << 10
)

// The outcomes of a request.
const (
	pending   = "pending"
	approved  = "approved"
	denied    = "denied"
	answered  = "answered"
	withdrawn = "withdrawn"
)

// conduct is what agents were allowed and refused, by the policy and by people.
type conduct struct {
	// Writers are by file.
	Writers map[string][]string `json:"writers"`
	// Denials are the first of a run, and Rulings the last.
	Denials []api.Denial `json:"denials"`
	Rulings []api.Ruling `json:"rulings"`
	Omitted api.Omitted  `json:"omitted"`
	// Asked has the files that each pending approval would write.
	Asked map[string][]string `json:"asked"`
}

func (c *conduct) note(e entry) {
	switch e.Type {
	case "policy.allowed":
		c.wrote(e.Role, fields[struct{ Paths []string }](e).Paths)
	case "policy.denied":
		c.deny(fields[api.Denial](e))
	case "request.opened":
		c.open(e)
	case "request.decided":
		c.decide(e)
	case "request.closed":
		c.close(e, fields[struct{ ID string }](e).ID, withdrawn, "")
	case "run.ended", "run.forked":
		for _, r := range c.Rulings {
			c.close(e, r.ID, withdrawn, "")
		}
	}
}

func (c *conduct) wrote(agent string, files []string) {
	role := org.Root(agent)
	if c.Writers == nil {
		c.Writers = map[string][]string{}
	}
	for _, file := range files {
		switch writers := c.Writers[file]; {
		case writers == nil && len(c.Writers) == mostFiles:
			c.Omitted.Writes++
		case !slices.Contains(writers, role):
			c.Writers[file] = append(writers, role)
		}
	}
}

func (c *conduct) deny(d api.Denial) {
	d.Count, d.Text, d.Reason = 1, prompt.Clip(d.Text, longestText), prompt.Clip(d.Reason, longestText)
	i := slices.IndexFunc(c.Denials, func(was api.Denial) bool { return was.Role == d.Role && was.Tool == d.Tool && was.Text == d.Text })
	switch {
	case i >= 0:
		c.Denials[i].Count++
	case len(c.Denials) == mostDenials:
		c.Omitted.Denials++
	default:
		c.Denials = append(c.Denials, d)
	}
}

func (c *conduct) open(e entry) {
	q := fields[org.Request](e)
	if q.Name != "" {
		q.Text = q.Name + ": " + q.Text
	}
	if len(q.Paths) > 0 {
		if c.Asked == nil {
			c.Asked = map[string][]string{}
		}
		c.Asked[q.ID] = q.Paths
	}
	if len(c.Rulings) >= mostRulings {
		if i := slices.IndexFunc(c.Rulings, func(r api.Ruling) bool { return r.Outcome != pending }); i >= 0 {
			c.Rulings = slices.Delete(c.Rulings, i, i+1)
			c.Omitted.Decisions++
		}
	}
	c.Rulings = append(c.Rulings, api.Ruling{
		ID: q.ID, Kind: string(q.Kind), Role: e.Role, Text: prompt.Clip(q.Text, longestText), Outcome: pending, Opened: e.Time,
	})
}

func (c *conduct) decide(e entry) {
	d := fields[struct {
		ID, Reason, Answer string
		Approved           bool
		Always             []string
	}](e)
	outcome := denied
	switch {
	case d.Answer != "":
		outcome = answered
	case d.Approved:
		outcome = approved
		c.wrote(e.Role, c.Asked[d.ID])
	}
	if len(d.Always) > 0 {
		d.Reason = strings.TrimSpace("And the like, for the rest of the run.\n" + d.Reason)
	}
	c.close(e, d.ID, outcome, cmp.Or(d.Answer, d.Reason))
}

// close gives a request its outcome, unless it has one.
func (c *conduct) close(e entry, id, outcome, note string) {
	delete(c.Asked, id)
	for i := range c.Rulings {
		if r := &c.Rulings[i]; r.ID == id && r.Outcome == pending {
			r.Outcome, r.Note, r.Closed = outcome, prompt.Clip(note, longestText), e.Time
		}
	}
}

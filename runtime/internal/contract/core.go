package contract

import (
	"slices"
	"sync"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/session"
)

// What the core says to a call of the host's tool, and at the end of a denial.
const (
	receipt   = "sent-as-m7"
	denialEnd = "Ask-the-harbour-master."
)

// core stands in for a run, so that a case chooses each prompt and its moment.
// It grants every call, passes on the policy's rulings, and keeps what a run
// would store.
type core struct {
	inputs trail[org.Input]

	mu      sync.Mutex
	session *session.Session
	token   string
	used    int64
	entries []session.Entry
	calls   int
}

// open starts a session, with resume on the conversation of the one before.
func (c *core) open(cfg session.Config, resume bool) *session.Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if resume {
		entries := slices.Clone(c.entries)
		cfg.Open.Resume, cfg.History = c.token, func() ([]session.Entry, error) { return entries, nil }
		cfg.Conversation.Used = c.used
	}
	cfg.Commit = c.commit
	c.session = session.Start(cfg)
	return c.session
}

func (c *core) commit(batch session.Batch) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(c.entries, batch.Entries...)
	for _, input := range batch.Inputs {
		switch in := input.(type) {
		case org.Report:
			c.answer(in.Action)
		case org.Judged:
			verdict := hostabi.Verdict{Ask: in.Ask, Allow: in.Ruling == org.Allow}
			if !verdict.Allow {
				verdict.Reason = in.Reason + " " + denialEnd
			}
			c.session.Tell(verdict)
		}
		c.inputs.add(input)
	}
	return nil
}

func (c *core) answer(action hostabi.Action) {
	switch a := action.(type) {
	case hostabi.AskCall:
		c.calls++
		c.session.Tell(hostabi.Granted{Ask: a.ID, Call: c.calls})
	case hostabi.AskTool:
		c.session.Tell(hostabi.ToolResult{Ask: a.ID, Body: []byte(receipt)})
	case hostabi.ResumeToken:
		c.token = a.Token
	case hostabi.ContextFill:
		c.used = a.Used
	}
}

package session

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

type stage int

const (
	queued   stage = iota
	judging        // it waits for the policy's or a person's verdict
	withCore       // the core has it
	running
)

type toolCall struct {
	id    int
	name  string
	args  []byte
	stage stage
	// explained says that its tool has refused its arguments, and said what they should be.
	explained bool
	// reply is nil once the call is withdrawn.
	reply func(tools.Result)
	// command says that it runs one in the sandbox.
	command bool
	run     func(context.Context) tools.Result
	cancel  context.CancelFunc
}

func (s *Session) askTool(a hostabi.AskTool) error {
	if err := s.checkAsk(a.ID); err != nil {
		return err
	}
	c := &toolCall{id: a.ID, name: a.Name, args: a.Body, reply: func(r tools.Result) {
		s.send(hostabi.ToolResult{Ask: a.ID, IsError: r.IsError, Body: []byte(r.Text)})
	}}
	s.toolbox.calls[c.id] = c
	if s.toolbox.queue = append(s.toolbox.queue, c); len(s.toolbox.queue) == 1 {
		s.beginCall(c)
	}
	return nil
}

// serveCall is the session's [CallTool].
func (s *Session) serveCall(ctx context.Context, name string, args []byte) tools.Result {
	stopped := tools.Result{Text: "The call was stopped before it had a result.", IsError: true}
	result := make(chan tools.Result, 1)
	c := &toolCall{name: name, args: args, reply: func(r tools.Result) { result <- r }}
	s.inbox.post(func() {
		if s.phase >= closing {
			c.reply(stopped)
			return
		}
		if len(s.toolbox.calls) >= maxAsks {
			c.reply(tools.Result{Text: fmt.Sprintf("You have %d calls under way, which is the limit; wait for their results.", maxAsks), IsError: true})
			return
		}
		c.id = s.newHostID()
		s.toolbox.calls[c.id] = c
		s.beginCall(c)
	})
	select {
	case r := <-result:
		return r
	case <-ctx.Done():
		s.inbox.post(func() { s.withdrawCall(c) })
	case <-s.ctx.Done():
	}
	return stopped
}

func (s *Session) beginCall(c *toolCall) {
	s.progress()
	c.args = tools.Coerce(s.toolbox.schemas[c.name], s.cfg.Secrets.Bytes(c.args))
	if err := s.toolbox.check(c); err != nil {
		s.refuseCall(c, err)
	} else if tool, own := s.toolbox.own[c.name]; own {
		s.prepareCall(c, tool)
	} else {
		s.passToCore(c)
	}
}

// prepareCall has a call to one of the session's own tools judged.
func (s *Session) prepareCall(c *toolCall, tool tools.Tool) {
	call, err := tool.Prepare(c.args)
	if err != nil {
		c.explained = true
		s.refuseCall(c, err)
		return
	}
	c.stage, c.run, c.command = judging, call.Run, machine.RunsCommand(call.Operations)
	if len(call.Operations) == 0 { // the policy has no say, but a gate has
		s.submit(org.Judged{Origin: s.cfg.Origin, Ask: c.id, Tool: c.name, Ruling: org.Allow})
	} else {
		s.judge(c.id, c.name, call.Operations)
	}
}

// refuseCall goes the way of a call that runs, so that the journal has it too.
func (s *Session) refuseCall(c *toolCall, why error) {
	c.run = func(context.Context) tools.Result { return tools.Result{Text: why.Error(), IsError: true} }
	s.runCall(c)
}

// toolJudged reports whether the verdict is on one of the session's own tools.
func (s *Session) toolJudged(v hostabi.Verdict) bool {
	c := s.toolbox.calls[v.Ask]
	switch {
	case c == nil || c.stage != judging:
		return false
	case v.Allow:
		s.runCall(c)
	default:
		s.finishCall(c, tools.Result{Text: v.Reason, IsError: true})
	}
	return true
}

// runCall journals a call and then runs it, so that no effect goes unrecorded.
func (s *Session) runCall(c *toolCall) {
	var ctx context.Context
	ctx, c.cancel = context.WithCancel(s.resultRoom(s.ctx))
	c.stage = running
	s.toolbox.ran++
	id := fmt.Sprintf("%d.%d", s.cfg.Origin.Session, s.toolbox.ran)
	s.report(hostabi.ToolStarted{ToolCall: id, Name: c.name, Body: c.args})
	s.afterCommit(func() {
		s.workers.Go(func() {
			result := c.run(ctx)
			c.cancel()
			result.Text = tools.Shorten(ctx, s.cfg.Secrets.String(result.Text))
			var refusals []string
			if c.command {
				refusals = s.berth.Refusals(result.Text)
			}
			result.Text = prompt.Defuse(result.Text + sandbox.Footnotes(refusals))
			s.inbox.post(func() {
				s.report(hostabi.ToolEnded{ToolCall: id, IsError: result.IsError, Body: []byte(result.Text)})
				s.tellOperator(refusals)
				s.finishCall(c, result)
			})
		})
	})
}

func (s *Session) finishCall(c *toolCall, result tools.Result) {
	if s.toolbox.calls[c.id] != c {
		return
	}
	if c.reply != nil {
		result = s.review(c, result)
		s.meter.context += int64(len(result.Text))
		c.reply(result)
	}
	s.watchdog.feed()
	delete(s.toolbox.calls, c.id)
	if i := slices.Index(s.toolbox.queue, c); i >= 0 {
		s.toolbox.queue = slices.Delete(s.toolbox.queue, i, i+1)
		// The next call waits for this result to be stored, and for any withdrawals
		// that the plugin has yet to make in this step.
		s.afterCommit(s.beginNext)
	}
}

func (s *Session) beginNext() {
	if q := s.toolbox.queue; len(q) > 0 && q[0].stage == queued && s.phase == open {
		s.beginCall(q[0])
	}
}

func (s *Session) withdrawCall(c *toolCall) {
	switch c.reply = nil; c.stage {
	case running:
		c.cancel() // it keeps its place until it has stopped
	case judging, withCore:
		s.report(hostabi.Withdraw{Ask: c.id})
		fallthrough
	default:
		s.finishCall(c, tools.Result{})
	}
}

func (s *Session) withdrawCalls() {
	for _, c := range slices.Clone(s.toolbox.queue) {
		s.withdrawCall(c)
	}
}

// abandonCalls answers the calls that never began, so that the conversation does
// not leave their outcome in doubt.
func (s *Session) abandonCalls() {
	for _, id := range slices.Sorted(maps.Keys(s.toolbox.calls)) {
		if c := s.toolbox.calls[id]; c.stage == queued || c.stage == judging {
			s.finishCall(c, tools.Result{Text: prompt.Note("not_run", nil), IsError: true})
		}
	}
}

package contract

import (
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// A turn is a prompt and all that has happened since.
type turn struct {
	t                     *trial
	prompt                int
	firstInput, firstCall int
}

// begin sends a prompt, and first wakes the agent if it is parked.
func (t *trial) begin(prompt string) turn {
	t.prompts++
	u := turn{t, t.prompts, len(t.core.inputs.all()), len(t.begun.all())}
	if t.session == nil {
		t.start()
		t.await("the runner to be ready", func() bool { return t.ended() || len(reports[hostabi.Ready](u.inputs())) > 0 })
	}
	t.session.Tell(hostabi.Prompt{ID: u.prompt, Body: []byte(prompt)})
	return u
}

// ask takes a whole turn, in which the agent must give the answer.
func (t *trial) ask(prompt, answer string) turn {
	u := t.begin(prompt)
	u.finish(answer)
	return u
}

func (u turn) inputs() []org.Input { return u.t.core.inputs.all()[u.firstInput:] }

func (u turn) calls() []rehearsal.Call { return agentCalls(u.t.begun.all()[u.firstCall:]) }

func (u turn) over() bool { return u.t.ended() || len(reports[hostabi.TurnEnded](u.inputs())) > 0 }

// await waits for something that must happen while the turn runs.
func (u turn) await(what string, happened func() bool) {
	u.t.await(what, func() bool { return u.over() || happened() })
	if !happened() {
		end, fail := u.outcome()
		require(false, "while waiting for %s, the turn ended (reason %q, failure %+v)", what, end.Reason, fail)
	}
}

// awaitHold returns the process of the command that the agent is held in.
func (u turn) awaitHold() int {
	u.await("the command to start", func() bool { return len(u.t.pids("holders")) > 0 })
	return u.t.pids("holders")[0]
}

// outcome waits for the turn's end, or the session's.
func (u turn) outcome() (hostabi.TurnEnded, *hostabi.Fail) {
	u.t.await("the turn to end", u.over)
	ends := reports[hostabi.TurnEnded](u.inputs())
	if len(ends) == 0 {
		fail := u.t.awaitEnd()
		require(fail != nil, "the session closed in mid-turn")
		return hostabi.TurnEnded{}, fail
	}
	// As in a run, a conversation that cannot be resumed lasts for one turn.
	if !u.t.remembers() {
		u.t.close()
	}
	return ends[0], nil
}

// finish waits for the turn to end in good order, with the answer.
func (u turn) finish(answer string) {
	end, fail := u.outcome()
	require(fail == nil, "the session failed: %+v", fail)
	require(end.Reason == hostabi.TurnDone, "the turn ended as %q: %s", end.Reason, end.Body)
	require(len(reports[hostabi.TurnStarted](u.inputs())) > 0, "the turn's start was not reported")
	said := string(end.Body)
	if !u.t.toolless() {
		require(u.delivered(u.prompt), "the prompt was not reported as delivered")
		said = u.said()
	}
	require(strings.Contains(said, answer), "the agent said %q, and not %q", said, answer)
}

func (u turn) said() string {
	var texts []string
	for _, text := range reports[hostabi.Text](u.inputs()) {
		texts = append(texts, string(text.Body))
	}
	return strings.Join(texts, "\n")
}

func (u turn) delivered(prompt int) bool {
	return slices.Contains(reports[hostabi.Delivered](u.inputs()), hostabi.Delivered{Prompt: prompt})
}

// judged reports whether the policy made that ruling on an operation.
func (u turn) judged(ruling org.Ruling, kind hostabi.OperationKind, target string) bool {
	return slices.ContainsFunc(only[org.Judged](u.inputs()), func(j org.Judged) bool {
		return j.Ruling == ruling && slices.ContainsFunc(j.Operations, func(op hostabi.Operation) bool {
			return op.Kind == kind && strings.Contains(op.Target, target)
		})
	})
}

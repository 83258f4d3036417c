//go:build linux

package crashtest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An agent is what the model knows of one role.
//
// A step stays on its agenda until a request shows its result. So when a kill
// loses a reply, the same command or letter is given again, and appears twice if
// the host had acted on what it had not stored.
type agent struct {
	role, model string
	// conversation is that of its last request.
	conversation []entry
	agenda       []*step
}

var (
	itemPattern   = regexp.MustCompile(`(?m)^\[(agentrt goal|task t\d+|mail m\d+)\b`)
	taskPattern   = regexp.MustCompile(`(?m)^(?:\[|You are working on )task t(\d+)`)
	letterPattern = regexp.MustCompile(`(?m)^(\[|You were dealing with )mail m\d+ from .*\n> ((?:letter|result)-\S+)`)
)

// follow takes in what is new in a request's conversation.
func (m *model) follow(a *agent, conversation []entry) {
	if err := checkConversation(conversation); err != nil {
		m.fault("%s sent an invalid conversation: %v", a.role, err)
		return
	}
	known := len(a.conversation)
	same := func(was, is entry) bool {
		return was == is || was.kind == answered && was.id == is.id && strings.Contains(is.text, "left out to save context")
	}
	if len(conversation) < known || !slices.EqualFunc(a.conversation, conversation[:known], same) {
		m.beginAnew(a, conversation)
		known = 0
	}
	a.conversation = conversation
	for _, e := range conversation[known:] {
		switch e.kind {
		case prompted:
			m.note("%s heard %q", a.role, e.text)
			m.hear(a, e.text)
		case answered:
			m.note("%s got %s: %.100q", a.role, e.id, e.text)
			m.settle(a, e.id, e.text)
		}
	}
}

func (m *model) beginAnew(a *agent, conversation []entry) {
	if a.role != wordy && a.role != replaced || !strings.Contains(conversation[0].text, "This is a new conversation") {
		m.fault("the conversation of %s lost or changed what it had", a.role)
	}
	m.counts["new conversations of "+a.role]++
	// Whether the last reply was acted on went with the old conversation.
	for _, s := range slices.Clone(a.agenda) {
		if s.call != "" {
			m.settle(a, s.call, "The outcome of this call is unknown")
		}
	}
}

func (m *model) hear(a *agent, text string) {
	for _, item := range itemPattern.FindAllStringSubmatch(text, -1) {
		m.deliver(item[1], a.role)
	}
	for _, letter := range letterPattern.FindAllStringSubmatch(text, -1) {
		mark, briefed := letter[2], letter[1] != "["
		if !briefed || m.delivered[mark] == "" {
			m.deliver(mark, a.role)
		}
		if mark == "result-t2" {
			a.agenda = append(a.agenda, replacementSteps()...)
		}
	}
	if strings.Contains(text, "[agentrt goal]") {
		a.agenda = append(a.agenda, planStep())
	}
	for _, task := range taskPattern.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(task[1]) // The pattern has only digits.
		m.takeUp(a, n, text)
	}
}

func (m *model) deliver(what, role string) {
	if earlier := m.delivered[what]; earlier != "" {
		m.fault("%s came to %s, after it had come to %s", what, role, earlier)
	}
	m.delivered[what] = role
}

func (m *model) takeUp(a *agent, n int, text string) {
	id := taskID(n)
	if dep := dependency(n); dep > 0 && !strings.Contains(text, "> result-"+taskID(dep)) {
		m.fault("%s came without the result of %s", id, taskID(dep))
	}
	switch m.tasks[id] {
	case "":
		m.tasks[id], a.agenda = "begun", append(a.agenda, taskSteps(n)...)
	case "done":
		m.fault("%s was given %s again after it was done", a.role, id)
	}
}

// settle acts on a step's result as a careful agent would: what is safe to repeat
// is tried until it works, and a command or letter of unknown outcome is let be.
func (m *model) settle(a *agent, call, result string) {
	at := slices.IndexFunc(a.agenda, func(s *step) bool { return s.call == call })
	if at < 0 {
		m.fault("%s has the result of %s, which it was not waiting for", a.role, call)
		return
	}
	s := a.agenda[at]
	has := func(text string) bool { return strings.Contains(result, text) }
	unknown := has("outcome of this call is unknown")
	if s.call = ""; unknown {
		m.counts["calls of unknown outcome"]++
	}
	switch {
	case has("was not run"), has("Not run."), has("the run is stopping"):
		return
	case s.tool == "org_plan_graph" && unknown:
		a.agenda[at] = &step{tool: "org_tasks"}
		return
	case s.tool == "org_tasks" && has("There are no tasks"):
		a.agenda[at] = planStep()
		return
	case unknown && s.tool != "shell" && s.tool != "org_send":
		return
	case unknown, has("the call was cancelled"), has("the run is over"):
	case s.tool == "shell" && has("[exit status 0]"):
		m.ran[s.mark] = true
	case s.tool == "org_send" && has("Sent m"):
		if s.mark != "" {
			m.owed[s.mark] = fmt.Sprint(s.args["to"])
		}
	case s.tool == "org_task_done" && (has("is done") || has("is already done")):
		m.tasks[fmt.Sprint(s.args["task"])] = "done"
	case s.tool == "org_plan_graph" && has("Created"), s.tool == "org_tasks" && has("- t1 "):
	case s.tool == "org_respawn_role" && (has("has a new agent") || has("being replaced")):
	case s.tool == "org_complete" && has("The run ends as achieved"):
	default:
		m.fault("%s called %s, and got %q", a.role, s.tool, result)
	}
	a.agenda = slices.Delete(a.agenda, at, at+1)
}

// decide makes the reply to the conversation as it stands.
func (m *model) decide(a *agent) reply {
	r := reply{text: fmt.Sprintf("Reply %d.", m.calls)}
	for _, e := range slices.Backward(a.conversation) {
		if e.kind != prompted {
			break
		}
		if strings.Contains(e.text, "Your context is nearly full") {
			return r
		}
	}
	if a.role == wordy {
		r.text += strings.Repeat(" Well.", 250)
	}
	if a.role == "lead" {
		m.conclude(a)
	}
	for i, s := range a.agenda {
		if i > 0 && !s.joined {
			break
		}
		if s.call = fmt.Sprintf("call_%d_%d", m.calls, i); s.args == nil {
			s.args = object{}
		}
		r.steps = append(r.steps, s)
	}
	return r
}

// conclude has the lead end the run once all that was accepted has arrived. If
// something never does, the run fails for idleness.
func (m *model) conclude(lead *agent) {
	lead.agenda = slices.DeleteFunc(lead.agenda, func(s *step) bool { return s.tool == "org_complete" })
	last := lead.conversation[len(lead.conversation)-1]
	if len(lead.agenda) == 0 && len(m.missing()) == 0 && !strings.Contains(last.text, "The run ends as") {
		lead.agenda = []*step{{tool: "org_complete", args: object{"outcome": "achieved", "summary": "All done."}}}
		m.concluded = true
	}
}

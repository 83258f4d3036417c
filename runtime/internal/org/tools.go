package org

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A tool's result and its error are both for the model. It emits nothing that
// matters before it has checked everything, so a refused call changes nothing.
type tool func(d *decision, call toolCall, args []byte) (string, error)

type toolCall struct {
	role *Role
	ask  int
	name string
}

// errAnsweredLater is the error of a tool that will answer by itself.
var errAnsweredLater = errors.New("answered later")

var tools = map[string]tool{
	"org_send":           immediate((*decision).send),
	"org_task":           immediate((*decision).createTask),
	"org_plan_graph":     immediate((*decision).planGraph),
	"org_tasks":          immediate((*decision).listTasks),
	"org_read":           immediate((*decision).read),
	"org_task_done":      immediate((*decision).taskDone),
	"org_task_update":    immediate((*decision).updateTask),
	"org_complete":       immediate((*decision).complete),
	"org_list_providers": immediate((*decision).listProviders),
	"org_respawn_role":   typed((*decision).respawnRole),
}

// immediate is for a tool that needs to know only who calls it.
func immediate[Args any](run func(*decision, *Role, Args) (string, error)) tool {
	return typed(func(d *decision, call toolCall, args Args) (string, error) { return run(d, call.role, args) })
}

func typed[Args any](run func(*decision, toolCall, Args) (string, error)) tool {
	return func(d *decision, call toolCall, raw []byte) (string, error) {
		var args Args
		if len(bytes.TrimSpace(raw)) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(raw))
			// An argument that is ignored would be a promise that is not kept.
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&args); err != nil {
				return "", fmt.Errorf("%w; the tool takes %s", explainArguments(err), prompt.Usage(call.name))
			}
		}
		return run(d, call, args)
	}
}

func explainArguments(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("the argument %s has the wrong type", wrong.Field)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("there is no argument %s", prompt.Line(name))
	}
	return errors.New("the arguments are not a JSON object")
}

func (d *decision) callTool(r *Role, ask hostabi.AskTool) {
	call := toolCall{role: r, ask: ask.ID, name: ask.Name}
	var text string
	var err error
	switch run, known := tools[ask.Name]; {
	case !known:
		err = fmt.Errorf("there is no tool %q", prompt.Line(ask.Name))
	case r.Removed:
		err = errors.New("your role has been removed; end your turn")
	case r.summarising():
		err = errors.New(prompt.Note("summarise_first", nil))
	case d.Stop != nil && d.Stop.State.Ended() && ask.Name != "org_task_done":
		err = errors.New("the run is over; end your turn")
		if r == d.lead() {
			defer d.tell(r, hostabi.Interrupt{}) // it has been told once already
		}
	default:
		text, err = run(d, call, ask.Body)
	}
	if !errors.Is(err, errAnsweredLater) {
		d.answerTool(call, text, err)
	}
}

func (d *decision) answerTool(call toolCall, text string, err error) {
	if err != nil {
		text = err.Error()
		d.emit(call.role, &toolRefused{Tool: call.name, Reason: text})
	}
	d.tell(call.role, hostabi.ToolResult{Ask: call.ask, IsError: err != nil, Body: []byte(text)})
}

type toolRefused struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

func (*toolRefused) apply(s *State, r *Role) { s.answered(r) }

func (d *decision) listTasks(*Role, struct{}) (string, error) {
	return prompt.Note("tasks", prompt.Facts{"Tasks": taskLines(d.Tasks.Tasks)}), nil
}

type completeArgs struct {
	Outcome RunState `json:"outcome"`
	Summary string   `json:"summary"`
}

func (d *decision) complete(r *Role, args completeArgs) (string, error) {
	outcome := RunState(strings.ToLower(string(args.Outcome)))
	switch {
	case r != d.lead():
		return "", fmt.Errorf("only the lead (role %s) can end the run", d.lead().ID)
	case !outcome.Ended():
		return "", errors.New(`outcome must be "achieved", "partial" or "failed"`)
	case outcome == Achieved && d.Tasks.OpenCount() > 0:
		return "", errors.New(prompt.Note("still_open", prompt.Facts{"Tasks": d.openTasks()}))
	case outcome == Achieved && slices.ContainsFunc(r.Mail.Waiting, func(m mail.Message) bool { return m.Setback || m.From == operator }):
		return "", errors.New(prompt.Note("unread", nil))
	}
	if err := checkText("summary", args.Summary, true); err != nil {
		return "", err
	}
	d.stop(Stop{State: outcome, Summary: args.Summary})
	return fmt.Sprintf("The run ends as %s. End your turn now.", outcome), nil
}

func (s *State) openTasks() prompt.TaskList {
	return taskLines(s.Tasks.Select(func(t *task.Task) bool { return t.State.Open() }))
}

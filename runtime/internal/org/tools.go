package org

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A tool's result and its error are both for the model. It emits nothing that
// matters before it has checked everything, so a refused call changes nothing.
type tool func(d *decision, r *Role, args []byte) (string, error)

var tools = map[string]tool{
	"org_send":        typed((*decision).send),
	"org_task":        typed((*decision).createTask),
	"org_plan_graph":  typed((*decision).planGraph),
	"org_tasks":       typed((*decision).listTasks),
	"org_task_done":   typed((*decision).taskDone),
	"org_task_update": typed((*decision).updateTask),
	"org_complete":    typed((*decision).complete),
}

func typed[Args any](run func(*decision, *Role, Args) (string, error)) tool {
	return func(d *decision, r *Role, raw []byte) (string, error) {
		var args Args
		if len(bytes.TrimSpace(raw)) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(raw))
			// An argument that is ignored would be a promise that is not kept.
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&args); err != nil {
				return "", explainArguments(err)
			}
		}
		return run(d, r, args)
	}
}

func explainArguments(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("the argument %s cannot be a %s; follow the tool's schema", wrong.Field, wrong.Value)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("there is no argument %s; follow the tool's schema", prompt.Line(name))
	}
	return errors.New("the arguments are not a JSON object; follow the tool's schema")
}

func (d *decision) callTool(r *Role, ask hostabi.AskTool) {
	var text string
	var err error
	switch run, known := tools[ask.Name]; {
	case !known:
		err = fmt.Errorf("there is no tool %q", prompt.Line(ask.Name))
	case d.Stop != nil && d.Stop.State.Ended() && ask.Name != "org_task_done":
		err = errors.New("the run is over; end your turn")
	default:
		text, err = run(d, r, ask.Body)
	}
	if err != nil {
		text = err.Error()
		d.emit(r, &toolRefused{Tool: ask.Name, Reason: text})
	}
	d.tell(r, hostabi.ToolResult{Ask: ask.ID, IsError: err != nil, Body: []byte(text)})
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
		return "", fmt.Errorf("only the lead, %s, can end the run", d.lead().ID)
	case !outcome.Ended():
		return "", errors.New(`outcome must be "achieved", "partial" or "failed"`)
	case outcome == Achieved && d.Tasks.OpenCount() > 0:
		return "", errors.New(prompt.Note("still_open", prompt.Facts{"Tasks": d.openTasks()}))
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

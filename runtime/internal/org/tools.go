package org

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/strict"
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
	"org_send":           typed((*decision).send),
	"org_task":           immediate((*decision).createTask),
	"org_plan_graph":     immediate((*decision).planGraph),
	"org_tasks":          immediate((*decision).listTasks),
	"org_read":           immediate((*decision).read),
	"org_task_done":      typed((*decision).taskDone),
	"org_task_update":    immediate((*decision).updateTask),
	"org_complete":       typed((*decision).complete),
	"org_list_providers": immediate((*decision).listProviders),
	"org_respawn_role":   typed((*decision).respawnRole),

	"ask_human":   immediate((*decision).askHuman),
	"org_gate":    immediate((*decision).gate),
	"board_post":  immediate((*decision).boardPost),
	"board_read":  immediate((*decision).boardRead),
	"ask_peer":    typed((*decision).askPeer),
	"answer_peer": immediate((*decision).answerPeer),

	"claim_file":     immediate((*decision).claimFile),
	"handover_file":  immediate((*decision).handoverFile),
	"my_files":       immediate((*decision).myFiles),
	"wait_for_files": typed((*decision).waitForFiles),

	"spawn_agents":  typed((*decision).spawnAgents),
	"agents_status": immediate((*decision).agentsStatus),
	"agents_result": typed((*decision).agentsResult),
	"agents_steer":  immediate((*decision).agentsSteer),
	"agents_cancel": immediate((*decision).agentsCancel),
}

// HandsInWork reports whether a call of one of the core's tools may lead to a check of
// the caller's files, or give them to another role.
func HandsInWork(tool string) bool {
	return slices.Contains([]string{"org_task_done", "org_task_update", "org_complete"}, tool)
}

// immediate is for a tool that needs to know only who calls it.
func immediate[Args any](run func(*decision, *Role, Args) (string, error)) tool {
	return typed(func(d *decision, call toolCall, args Args) (string, error) { return run(d, call.role, args) })
}

func typed[Args any](run func(*decision, toolCall, Args) (string, error)) tool {
	return func(d *decision, call toolCall, raw []byte) (string, error) {
		var args Args
		if len(bytes.TrimSpace(raw)) > 0 {
			if err := strict.Unmarshal(raw, &args); err != nil {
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
	if errors.Is(err, strict.ErrSurplus) {
		return errors.New("something follows the arguments, which must be one JSON object for each call")
	}
	return errors.New("the arguments are not a JSON object")
}

func checkText(name, text string, required bool) error {
	switch {
	case required && strings.TrimSpace(text) == "":
		return fmt.Errorf("%s is missing or empty", name)
	case len(text) > mail.MaxText:
		return fmt.Errorf("%s has %d bytes and the limit is %d; write it to a file and give the path", name, len(text), mail.MaxText)
	}
	return nil
}

// parseLength reads a duration. A bare number is seconds.
func parseLength(text string) (time.Duration, error) {
	text = strings.ReplaceAll(text, " ", "")
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if d, err := time.ParseDuration(days + "h"); err == nil && d < longestBlock {
			return 24 * d, nil
		}
	}
	return time.ParseDuration(text + "s")
}

func (d *decision) callTool(r *Role, ask hostabi.AskTool) {
	call := toolCall{role: r, ask: ask.ID, name: ask.Name}
	text, err := "", d.mayCall(call)
	if err == nil {
		text, err = tools[ask.Name](d, call, ask.Body)
	}
	if d.answerTool(call, text, err); errors.Is(err, errRunOver) && r == d.lead() {
		d.tell(r, hostabi.Interrupt{}) // it has been told once already
	}
}

var errRunOver = errors.New("the run is over; end your turn")

func (s *State) mayCall(call toolCall) error {
	switch r := call.role; {
	case tools[call.name] == nil:
		return fmt.Errorf("there is no tool %q", prompt.Line(call.name))
	case r.Removed:
		return errors.New("your role has been removed; end your turn")
	case r.Child != nil && !r.Child.open():
		return errors.New("you have been stopped; end your turn")
	case r.summarising():
		return errors.New(prompt.Note("summarise_first", nil))
	case s.Stop != nil && s.Stop.State.Ended() && call.name != "org_task_done":
		return errRunOver
	case s.gated(r) != "":
		return errors.New(s.gated(r))
	}
	return nil
}

func (d *decision) answerTool(call toolCall, text string, err error) {
	if errors.Is(err, errAnsweredLater) {
		return
	}
	if err != nil {
		text = err.Error()
		d.emit(call.role, &toolRefused{Tool: call.name, Reason: text})
		d.keepAtGate(call.role)
	}
	d.tell(call.role, hostabi.ToolResult{Ask: call.ask, IsError: err != nil, Body: []byte(text)})
}

type toolRefused struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

func (*toolRefused) apply(s *State, r *Role) { s.answered(r) }

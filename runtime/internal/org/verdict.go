package org

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// Judged carries the policy's view of a tool call. The core answers Ask with a
// [hostabi.Verdict], after asking a person if need be.
type Judged struct {
	Origin
	Ask        int
	Tool       string
	Operations []hostabi.Operation
	// Digest identifies the call with its arguments.
	Digest       string
	Ruling       Ruling
	Rule, Reason string
	// Writes are the workspace's files that it would change, and Kinds as in a [Request].
	Writes, Kinds []string
}

// A Ruling is what the policy makes of a call.
type Ruling string

// The rulings.
const (
	Allow Ruling = "allow"
	Ask   Ruling = "ask"
	Deny  Ruling = "deny"
)

func (in Judged) decide(d *decision) error {
	r := d.agent(in.Origin)
	if r == nil {
		return nil
	}
	text := describeOperations(in.Operations)
	allow := func(e *policyAllowed) {
		e.Tool, e.Text, e.Paths = in.Tool, prompt.Clip(text, maxTranscribed), in.Writes
		e.Writes = slices.ContainsFunc(in.Operations, func(op hostabi.Operation) bool { return op.Kind == hostabi.OpWrite })
		d.emit(r, e)
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Allow: true})
	}
	request := Request{Kind: KindApproval, Tool: in.Tool, Text: text, Digest: in.Digest, Kinds: in.Kinds, Paths: in.Writes, Ask: in.Ask}
	switch rule, reason := d.obstacle(r, in.Writes); {
	case r.Phase != Working:
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Reason: "Not run: your turn is over."})
	case r.summarising():
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Reason: prompt.Note("summarise_first", nil)})
	case in.Ruling == Deny && rule != ruleGate:
		d.deny(r, &request, in.Rule, in.Reason)
	case rule != "":
		d.deny(r, &request, rule, reason)
	case in.Ruling == Allow && len(in.Operations) == 0: // there is nothing to journal
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Allow: true})
	case in.Ruling == Allow:
		allow(&policyAllowed{Rule: in.Rule})
	case slices.Contains(r.Approved, in.Digest):
		allow(&policyAllowed{Rule: "approval", Digest: in.Digest})
	case d.root(r).alwaysMay(&request):
		allow(&policyAllowed{Rule: "approval for the run"})
	case d.Unattended():
		d.deny(r, &request, ruleUnattended, prompt.Note("unattended", prompt.Facts{"Rule": in.Rule}))
	default:
		d.openRequest(r, request, in.Rule)
	}
	return nil
}

// The rules that stop a call whatever the policy and the operator say of it.
const ruleGate, ruleDesk = "gate", "desk"

// obstacle returns the one of these that stops a call which writes these files, if any does.
func (s *State) obstacle(r *Role, writes []string) (rule, reason string) {
	if reason := s.gated(r); reason != "" {
		return ruleGate, reason
	}
	if reason := s.heldByAnother(r, writes); reason != "" {
		return ruleDesk, reason
	}
	return "", ""
}

func (d *decision) deny(r *Role, call *Request, rule, reason string) {
	d.emit(r, &policyDenied{Tool: call.Tool, Text: prompt.Clip(cmp.Or(call.Text, call.Tool), maxTranscribed), Rule: rule, Reason: reason})
	d.tell(r, hostabi.Verdict{Ask: call.Ask, Reason: reason})
	d.keepAtGate(r)
}

func describeOperations(ops []hostabi.Operation) string {
	lines := make([]string, len(ops))
	for i, op := range ops {
		lines[i] = fmt.Sprintf("%s: %s", op.Kind, op.Target)
	}
	return strings.Join(lines, "\n")
}

type policyAllowed struct {
	Tool   string `json:"tool"`
	Text   string `json:"text"`
	Rule   string `json:"rule,omitempty"`
	Writes bool   `json:"writes,omitempty"`
	// Paths are the workspace's files that it plainly changes.
	Paths []string `json:"paths,omitempty"`
	// Digest names the earlier approval that this uses up.
	Digest string `json:"digest,omitempty"`
}

func (e *policyAllowed) apply(s *State, r *Role) {
	if e.Writes {
		s.moved(r)
	}
	r.Approved = without(r.Approved, e.Digest)
}

type policyDenied struct {
	Tool   string `json:"tool"`
	Text   string `json:"text"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

func (*policyDenied) apply(*State, *Role) {}

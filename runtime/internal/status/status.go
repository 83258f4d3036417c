// Package status shows a run's state as the operator sees it.
package status

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Of returns a status that shares no memory with the state.
func Of(s *org.State) api.Status {
	out := api.Status{
		Org: s.Name, Run: s.Run, State: api.RunState(s.State), Goal: s.Goal, Workspace: s.Workspace,
		Seq: s.Seq, Started: s.Started, Updated: s.Updated,
		Roles: []api.Role{}, Tasks: []api.Task{}, Pending: []api.Request{},
	}
	if s.Stop != nil {
		out.Reason, out.Hint, out.Stopping = s.Stop.Reason, s.Stop.Hint, s.State == org.Running
		out.Cut = slices.Clone(s.Stop.Cut)
		if out.Stopping {
			out.Deadline = s.Stop.Deadline
		}
	}
	if out.Held = s.Held; s.Held {
		out.State, out.Reason, out.Hint = api.Paused, "the operator holds back new turns", "let it go on with: agentrt pause --off"
	}
	out.Restore = slices.Clone(s.Restore)
	if s.State.Ended() {
		out.Result = &api.Result{Summary: s.Stop.Summary, Path: s.Workspace, Files: []string{}}
	}
	allPriced := true
	for _, r := range s.Roles {
		out.Roles = append(out.Roles, role(s, r))
		out.Scripted = out.Scripted || r.Scripted
		allPriced = allPriced && r.Price != nil
	}
	out.Spend = spent(s.Spend, allPriced)
	for _, t := range s.Tasks.Tasks {
		out.Tasks = append(out.Tasks, api.Task{
			ID: t.ID, Title: t.Title, Assignee: t.Assignee, Creator: t.Creator, State: string(t.State), Deps: slices.Clone(t.Deps),
		})
	}
	for r, q := range s.Pending {
		out.Pending = append(out.Pending, api.Request{ID: q.ID, Kind: "approval", Role: r.ID, Tool: q.Tool, Text: q.Text})
	}
	return out
}

func role(s *org.State, r *org.Role) api.Role {
	out := api.Role{
		ID: r.ID, ReportsTo: r.Manager, WaitingFor: s.WaitingFor(r), Task: r.Task, Queued: len(r.Mail.Waiting) + len(r.Ready),
		Provider: r.Provider, Runner: r.Runner, Model: r.Model, Scripted: r.Scripted, Generation: r.Generation,
		Spend: spent(r.Spend, r.Price != nil),
	}
	if r.Trouble != nil {
		out.Reason = r.Trouble.Reason
	}
	if p := r.Replacement; p != nil && p.Stage != org.OnTrial && !s.State.Ended() {
		out.Successor = &api.Successor{Provider: p.Seat.Provider, Model: p.Seat.Model}
		if p.Stage == org.Draining {
			out.Successor.Deadline = p.CutAt
		}
	}
	switch {
	case r.Removed && r.Phase == org.GivenUp:
		out.State, out.Reason = "removed", ""
	case out.WaitingFor != "":
		out.State = "waiting"
		if r.Phase == org.Backoff {
			out.Until = r.Until
		}
	case r.Phase == org.GivenUp, r.Phase == org.Backoff:
		out.State = "failed"
	case r.Phase == org.Closing:
		out.State = "stopping"
	case r.Session == 0:
		out.State = "idle"
	default:
		out.State = string(r.Phase)
	}
	return out
}

// spent gives a cost only where all of it is known. priced says that spending
// nothing is known to cost nothing.
func spent(a spend.Amount, priced bool) api.Spend {
	const nanoPerUSD = 1e9
	out := api.Spend{
		Tokens: a.Tokens(), Input: a.Input, CacheRead: a.CacheRead, CacheWrite: a.CacheWrite, Output: a.Output,
		Estimated: a.Estimated,
	}
	if !a.Unpriced && (a.Priced || priced) {
		out.USD = new(float64(a.NanoUSD) / nanoPerUSD)
	}
	return out
}

// Package status shows a run's state as the operator sees it.
package status

import (
	"maps"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

// Of returns a status that shares no memory with the state.
func Of(s *org.State) api.Status {
	out := api.Status{
		Org: s.Name, Run: s.Run, State: api.RunState(s.State), Goal: s.Goal, Workspace: s.Workspace, Branch: s.Checkout.Branch,
		Seq: s.Seq, Started: s.Started, Updated: s.Updated,
		Roles: []api.Role{}, Tasks: []api.Task{}, Pending: []api.Request{},
	}
	if s.Earlier != nil {
		out.Follows = s.Earlier.Run
	}
	if s.State == org.Running {
		out.Unattended, out.Until = s.Unattended(), s.Shift.Until
	}
	if s.Stop != nil {
		out.Reason, out.Hint, out.Stopping = s.Stop.Reason, s.Stop.Hint, s.State == org.Running
		out.Cause = api.Cause(s.Stop.Cause)
		out.Cut = slices.Clone(s.Stop.Cut)
		if out.Stopping {
			out.Deadline = s.Stop.Deadline
		}
	}
	if out.Held = s.Held; s.Held {
		out.State, out.Reason, out.Hint = api.Paused, "the operator holds back new turns", "let it go on with: agentrt pause --off"
	}
	out.Restore = slices.Clone(s.Restore)
	places := map[string]int{}
	for i, id := range s.Queue {
		places[id] = i + 1
	}
	allPriced := true
	for _, r := range s.Roles {
		shown := role(s, r)
		if shown.Place = places[r.ID]; r.Child == nil {
			out.Roles = append(out.Roles, shown)
		} else {
			out.Agents = append(out.Agents, agent(s, r, shown))
		}
		out.Scripted = out.Scripted || r.Scripted
		allPriced = allPriced && r.Price != nil
	}
	out.Spend, out.Today = spent(s.Spend, allPriced), spent(s.Books.SpentOn(time.Now()), allPriced)
	out.Budget, out.DailyBudget = budget(s.Limits.Budget), budget(s.Limits.Daily)
	out.Pressure = s.Pressure && s.State == org.Running
	for _, name := range slices.Sorted(maps.Keys(s.Books.Pauses)) {
		pause := s.Books.Pauses[name]
		out.Pauses = append(out.Pauses, api.Pause{Provider: name, Until: pause.Until, Reason: pause.Reason})
	}
	addWork(&out, s)
	return out
}

func role(s *org.State, r *org.Role) api.Role {
	out := api.Role{
		ID: r.ID, ReportsTo: r.Manager, WaitingFor: s.WaitingFor(r), Task: r.Task, Queued: len(r.Mail.Waiting) + len(r.Ready),
		Provider: r.Provider, Runner: r.Runner, Model: r.Model, Scripted: r.Scripted, Generation: r.Generation,
		Spend: spent(r.Spend, r.Price != nil), Budget: budget(r.Budget), Metering: string(r.Metering), Fallback: r.Diverted,
		Worker: r.Conversation.Worker,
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
		switch pause := s.Books.Pauses[r.Provider]; out.WaitingFor {
		case "retry":
			out.Until = r.Until
		case "provider":
			out.Reason, out.Until = pause.Reason, pause.Until
		case "memory":
			out.Reason = r.Hunger
		case "worker":
			out.Reason = r.Unplaced
		case "workspace":
			out.Reason = r.Preparing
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

// AddMemory adds what only the process that runs an org knows.
func AddMemory(s *api.Status, report admit.Report) {
	s.Memory = api.Memory{Used: report.Used, Most: report.Most}
	if report.Err != nil {
		s.MemoryError = report.Err.Error()
	}
	for i := range s.Roles {
		role := &s.Roles[i]
		now := report.Roles[role.ID]
		if role.Memory = now.Used; now.Place > 0 && role.WaitingFor == "memory" {
			role.Place, role.Reason = now.Place, now.Reason
		}
	}
	for i := range s.Agents {
		s.Agents[i].Memory = report.Roles[s.Agents[i].ID].Used
	}
}

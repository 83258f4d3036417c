package org

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

func (d *decision) listProviders(*Role, struct{}) (string, error) {
	return prompt.Note("providers", prompt.Facts{"Providers": d.Providers}), nil
}

type respawnArgs struct {
	Role     string `json:"role"`
	Reason   string `json:"reason"`
	Briefing string `json:"briefing"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// respawnRole has the new seat checked, which takes I/O. The answer comes back as
// a [Respawn].
func (d *decision) respawnRole(call toolCall, args respawnArgs) (string, error) {
	order := Respawn{
		Role: args.Role, Reason: args.Reason, Briefing: args.Briefing,
		By: Origin{Role: call.role.ID, Session: call.role.Session}, Ask: call.ask,
	}
	vet, err := d.Vetting(order, args.Provider, args.Model)
	if err = errors.Join(err, checkText("reason", args.Reason, true)); err != nil {
		return "", err
	}
	d.effects = append(d.effects, vet)
	return "", errAnsweredLater
}

// Vet asks whether a role can be given a provider and model. The answer is Order,
// with its Seat or Unfit filled in.
type Vet struct {
	Provider, Model string
	Order           Respawn
}

func (Vet) effect() {}

// Vetting returns the check that an order must pass before it is an input. Without
// a provider the role keeps its own.
func (s *State) Vetting(order Respawn, provider, model string) (Vet, error) {
	r, err := s.replaceable(order)
	if err != nil {
		return Vet{}, err
	}
	if provider == "" {
		provider, model = r.nextSeat().Provider, cmp.Or(model, r.nextSeat().Model)
	}
	order.Revision = s.Revision
	return Vet{Provider: provider, Model: model, Order: order}, nil
}

func (s *State) replaceable(order Respawn) (*Role, error) {
	r, by := s.Role(order.Role), s.Role(order.By.Role)
	switch {
	case r == nil || r.Removed || r.Child != nil:
		_, err := s.recipient(order.Role)
		return nil, err
	case !s.accepting():
		return nil, errors.New("the run is stopping, so no agent is started")
	case order.Revision != "" && order.Revision != s.Revision:
		return nil, errors.New("the org file changed just now; try again")
	case r.replacing():
		return nil, fmt.Errorf("%s is already being replaced", r.ID)
	case by == nil:
	case by != s.lead(), by == r:
		return nil, errors.New("only the lead may replace a role, and not its own")
	case r.Respawns >= s.Limits.MaxRespawns:
		return nil, fmt.Errorf("%s has been replaced %d times, which is the org's limit; give its work to another role", r.ID, r.Respawns)
	}
	return r, checkText("briefing", order.Briefing, false)
}

// Respawn replaces a role's agent. It is the answer to a [Vet].
type Respawn struct {
	Role, Reason, Briefing string
	// By ordered it in the tool call Ask. They are zero for the operator.
	By  Origin
	Ask int
	// Seat is for the new agent, unless Unfit says why that Revision of the org file
	// has none.
	Revision string
	Seat     Seat
	Unfit    error
}

func (in Respawn) decide(d *decision) error {
	by := d.agent(in.By)
	if by == nil && in.By.Role != "" {
		return nil
	}
	r, err := d.replaceable(in)
	switch err = cmp.Or(err, in.Unfit); {
	case err != nil && by == nil:
		return err
	case err != nil:
		d.answerTool(toolCall{by, in.Ask, "org_respawn_role"}, "", err)
		return nil
	}
	replacement := Replacement{Stage: Draining, Seat: in.Seat, Briefing: in.Briefing, CutAt: d.now.Add(d.Limits.Drain)}
	if by != nil {
		replacement.By, replacement.Session, replacement.Ask = by.ID, by.Session, in.Ask
		replacement.ReceiptBy = d.now.Add(maxToolWait)
	}
	d.emit(r, &replacementBegun{Reason: in.Reason, Replacement: replacement})
	return nil
}

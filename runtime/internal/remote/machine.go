package remote

import (
	"context"
	"errors"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// A Machine is any worker with a label, for one role and its sub-agents.
type Machine struct {
	Fleet *Fleet
	Label string
	// Trees has the role's tree on the host, whose processes run under Terms.
	Trees *workspace.Trees
	Terms func(waiting func(step string)) workspace.Terms
	// Tree has the function that refreshes it.
	Tree machine.Tree
	// Setup is workspace.setup, and Handouts the host's folder of files for the role.
	Setup, Handouts string
}

// Lodge implements [machine.Machine].
func (m Machine) Lodge(ctx context.Context, o machine.Order, notify func(machine.Notice)) (machine.Station, error) {
	s := &station{machine: m, notify: notify}
	s.order.Store(new(abroad(o)))
	if err := m.join(ctx, s); err != nil {
		return nil, err
	}
	if err := s.lodge(ctx); err != nil {
		_ = s.leave(s) // it has done no work
		return nil, err
	}
	return s, nil
}

// abroad returns an order as a worker gets it. The policy's defaults trust a sandbox if
// the host has one, so the worker must have one too.
func abroad(o machine.Order) machine.Order {
	if o.Sandbox.On() {
		o.Sandbox.Mode = sandbox.Require
	}
	return respell(o, portable)
}

// join adds a station to its role's tenancy, which it begins if there is none.
func (m Machine) join(ctx context.Context, s *station) error {
	role := s.order.Load().Role
	waiting := func(reason string) { s.notify(machine.Notice{Kind: machine.Unplaced, Text: reason}) }
	seat, _ := m.Fleet.seat(role)
	select {
	case seat.turn <- struct{}{}:
	default:
		waiting("it goes where " + role + " goes, which has no worker yet")
		select {
		case seat.turn <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() { <-seat.turn }()

	if _, last := m.Fleet.seat(role); last != nil {
		if last.admit(s) {
			return nil
		}
		if err := last.awaitGone(ctx, waiting); err != nil {
			return err
		}
	}
	p, err := m.place(ctx, *s.order.Load(), waiting)
	if err != nil {
		return err
	}
	t, err := beginTenancy(ctx, m, p, s)
	m.Fleet.mu.Lock()
	defer m.Fleet.mu.Unlock()
	seat.last, m.Fleet.used[p.Peer()] = t, true
	return err
}

// place tries the role's last worker first, which has its ignored files, a CLI's
// conversation, and any work that the end of its last session left there.
func (m Machine) place(ctx context.Context, o machine.Order, waiting func(reason string)) (*cluster.Placement, error) {
	f := m.Fleet
	offer := f.offer(bid{Label: m.Label, Role: o.Role, needs: needsOf(o, m.Setup)})
	offer.Seat = f.run + "/" + o.Role
	if last, unsaved := m.Trees.LastWorker(o.Role); last != "" {
		patience := time.Second
		if unsaved || o.Runner.Has(hostabi.FeatureResume) {
			patience = 15 * time.Second
		}
		if p := f.placeOn(ctx, last, offer, patience, waiting); p != nil {
			return p, nil
		}
	}
	for {
		p, err := f.bus.Place(ctx, offer, func(w cluster.Wait) { waiting(w.Reason) })
		if !errors.Is(err, cluster.ErrLost) || ctx.Err() != nil {
			return p, err
		}
	}
}

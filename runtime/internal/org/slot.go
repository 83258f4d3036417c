package org

import "slices"

// holdsSlot is false for an agent that waits for a person, a peer, a child or a check.
func (r *Role) holdsSlot() bool {
	return r.Phase == Starting && !r.replacing() || r.Phase == Working && r.blockers() == 0 && !r.Turn.Yielded
}

// slotFor reports whether r may work now. One that the operator waits for borrows the
// slot of an agent that waits for memory, which may be the very memory that r holds.
func (s *State) slotFor(r *Role) bool {
	taken := s.slots
	if !r.Summoned.IsZero() {
		for hungry := range s.hungry {
			if hungry.holdsSlot() {
				taken--
			}
		}
	}
	return taken < s.maxConcurrent() && !s.providerFull(r)
}

// maxConcurrent is halved while memory is short.
func (s *State) maxConcurrent() int {
	if s.Pressure {
		return max(1, s.Limits.MaxConcurrent/2)
	}
	return s.Limits.MaxConcurrent
}

// A demand is all about a role that decides whether its provider has room for it. A provider
// may have fewer slots than the org. A role that waits for one of those keeps its place in
// the queue, and holds up no role on another provider.
type demand struct {
	provider      string
	maxConcurrent int
	summoned      bool
}

func (r *Role) demand() demand { return demand{r.Provider, r.MaxConcurrent, !r.Summoned.IsZero()} }

func (s *State) providerFull(r *Role) bool { return s.refuses(r.demand()) }

// refuses reports whether a provider has as many agents at work as it may. As with the org's
// slots, one that the operator waits for borrows from those that wait for memory.
func (s *State) refuses(d demand) bool {
	if d.maxConcurrent == 0 {
		return false
	}
	taken := 0
	for other := range s.live {
		if other.Provider == d.provider && other.holdsSlot() && (other.Hunger == "" || !d.summoned) {
			taken++
		}
	}
	return taken >= d.maxConcurrent
}

// nextInQueue returns the first role whose provider has room for it, or nil.
func (s *State) nextInQueue() *Role {
	var met []demand
	for d := range s.demands {
		if !s.refuses(d) {
			met = append(met, d)
		}
	}
	if len(met) == 0 {
		return nil
	}
	return s.Role(s.Queue[slices.IndexFunc(s.Queue, func(id string) bool { return slices.Contains(met, s.Role(id).demand()) })])
}

func (d *decision) awaitSlot(r *Role) {
	waiting := &agentWaiting{For: "slot"}
	if d.providerFull(r) {
		waiting.Provider = r.Provider
	}
	d.emit(r, waiting)
}

package org

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// index is what can be worked out from the roles, kept up to date so that no
// decision has to look at them all.
type index struct {
	byID map[string]*Role
	// slots counts the roles that hold one.
	slots int
	// demands counts the roles in the Queue, so that one which cannot move is not searched.
	demands map[demand]int
	// The roles that have a session, that will act without being given more work,
	// that wait for a time, that have asked a person, and that wait for memory.
	live, active, timed, asking, hungry roleSet
}

type roleSet map[*Role]struct{}

func (set roleSet) keep(r *Role, member bool) {
	if member {
		set[r] = struct{}{}
	} else {
		delete(set, r)
	}
}

func (set roleSet) sorted() []*Role {
	return slices.SortedFunc(maps.Keys(set), func(a, b *Role) int { return cmp.Compare(a.rank, b.rank) })
}

func (s *State) reindex() {
	s.index = index{
		byID: map[string]*Role{}, demands: map[demand]int{},
		live: roleSet{}, active: roleSet{}, timed: roleSet{}, asking: roleSet{}, hungry: roleSet{},
	}
	for i, r := range s.Roles {
		r.rank, r.counted, r.queuedFor = i, false, nil
		s.byID[strings.ToLower(r.ID)] = r
		s.recount(r)
	}
}

func (s *State) recount(r *Role) {
	if holds := r.holdsSlot(); holds != r.counted {
		if r.counted = holds; holds {
			s.slots++
		} else {
			s.slots--
		}
	}
	s.recountDemand(r)
	s.live.keep(r, r.Phase.hasSession())
	s.active.keep(r, r.Phase != Parked && r.Phase != Idle && r.Phase != GivenUp || r.replacing() || len(r.Batches) > 0 || r.awaitsOrg())
	s.timed.keep(r, !r.deadline().IsZero())
	s.asking.keep(r, len(r.Requests)+len(r.Queries) > 0)
	s.hungry.keep(r, r.Hunger != "")
}

// recountDemand keeps the index's count of what the queue waits for.
func (s *State) recountDemand(r *Role) {
	if was := r.queuedFor; was != nil {
		if s.demands[*was]--; s.demands[*was] == 0 {
			delete(s.demands, *was)
		}
	}
	if r.queuedFor = nil; r.Queued {
		r.queuedFor = new(r.demand())
		s.demands[*r.queuedFor]++
	}
}

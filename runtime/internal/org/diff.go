package org

import (
	"maps"
	"slices"
)

// A Change is one difference between two versions of an org file. Old or New is
// empty where the key or role was added or removed.
type Change struct {
	Key string `json:"key"`
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Changes lists how spec differs from the org as the run last adopted it.
func (s *State) Changes(spec Spec) []Change {
	before, after := s.spec().Keys(), spec.Keys()
	for _, r := range s.Roles {
		if key := "roles." + r.ID + " (replacement)"; r.Chosen != nil && r.Child == nil && !r.Removed && spec.Revision != s.Revision && spec.keep(r, r.Chosen) == nil {
			before[key] = r.Chosen.endpoint()
		}
	}
	return Compare(before, after)
}

// Compare lists the differences between two results of [Spec.Keys].
func Compare(before, after map[string]string) []Change {
	all := map[string]string{}
	maps.Copy(all, before)
	maps.Copy(all, after)
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if before[key] != after[key] {
			changes = append(changes, Change{Key: key, Old: before[key], New: after[key]})
		}
	}
	return changes
}

// Keys adds to what the file says what it means by saying nothing.
func (spec Spec) Keys() map[string]string {
	keys := map[string]string{}
	maps.Copy(keys, spec.Written)
	for i, r := range spec.Roles {
		if keys["roles."+r.ID] = "a role"; i == 0 {
			keys["roles."+r.ID] = "the lead"
		}
	}
	return keys
}

func (s *State) spec() Spec {
	spec := Spec{Name: s.Name, Revision: s.Revision, Written: s.Written, Limits: s.Limits, Providers: s.Providers}
	for _, r := range s.Roles {
		if !r.Removed && r.Child == nil {
			spec.Roles = append(spec.Roles, RoleSpec{ID: r.ID, Manager: r.Manager, Seat: r.Assigned, Fallback: r.Fallback, Budget: r.Budget, Sets: r.Sets, Fence: r.Fence})
		}
	}
	return spec
}

package config

import (
	"fmt"
	"slices"
	"strings"
)

// linkRoles finds the lead and every other role's manager.
func (l *loader) linkRoles() {
	l.ranked = slices.Clone(l.roles.items)
	var lead *roleEntry
	if i := slices.IndexFunc(l.ranked, func(r *roleEntry) bool { return !r.reportsTo.IsSet() }); i >= 0 {
		lead = l.ranked[i]
		l.ranked = slices.Insert(slices.Delete(l.ranked, i, i+1), 0, lead)
	}
	for _, role := range l.ranked {
		l.org.Roles = append(l.org.Roles, role.Role)
		switch {
		case role.reportsTo.IsSet():
			role.manager, _ = l.roles.resolve(role.reportsTo, role.reportsTo.Word(""), "")
		case role != lead:
			role.manager = lead
		}
		if role.manager != nil {
			role.ReportsTo = role.manager.ID
			role.manager.reports = append(role.manager.reports, role)
		}
	}
	l.checkCycles()
}

// checkCycles walks up from each role, and visits none twice.
func (l *loader) checkCycles() {
	reachedFrom := make(map[*roleEntry]*roleEntry, len(l.ranked))
	for _, start := range l.ranked {
		var walk []*roleEntry
		role := start
		for ; role != nil && reachedFrom[role] == nil; role = role.manager {
			reachedFrom[role] = start
			walk = append(walk, role)
		}
		if role != nil && reachedFrom[role] == start {
			reportCycle(walk[slices.Index(walk, role):])
		}
	}
}

func reportCycle(cycle []*roleEntry) {
	const shown = 8
	first := cycle[0]
	if len(cycle) == 1 {
		first.reportsTo.Fail(fmt.Sprintf("role %s reports to itself", first.ID), "name another role, or remove reports_to")
		return
	}
	ids := roleIDs(cycle)
	if len(ids) > shown {
		ids = append(ids[:shown], "…")
	}
	first.reportsTo.Fail("roles report to each other in a cycle: "+strings.Join(append(ids, first.ID), " -> "),
		"remove or change reports_to in one of them; the first role without it leads")
}

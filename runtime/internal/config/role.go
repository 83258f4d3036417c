package config

import (
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A roleEntry is a Role with what only loading needs.
type roleEntry struct {
	*Role
	settings
	at, reportsTo *tomlfile.Value
	manager       *roleEntry
	reports       []*roleEntry
}

func (l *loader) readRoles(t *tomlfile.Value, defaults settings) {
	l.roles.readAll(t, func(role *tomlfile.Value) *roleEntry { return l.readRole(role, defaults) })
	if len(t.Entries()) == 0 {
		t.Missing("the org has no roles", "add a line [roles.lead] at the end of the file")
	}
}

func (l *loader) readRole(t *tomlfile.Value, defaults settings) *roleEntry {
	if id := strings.ToLower(t.Key()); id == Operator || id == "agentrt" {
		t.Fail(fmt.Sprintf("%q is reserved, and cannot name a role", t.Key()), "rename the role: mail from you and from the runtime is signed operator and agentrt")
	}
	r := &roleEntry{Role: &Role{ID: t.Key(), Place: t.Place()}, at: t}
	r.Title = strings.TrimSpace(t.Get("title").Text(""))
	r.reportsTo = t.Get("reports_to")
	r.Instructions = l.readInstructions(t.Get("instructions"), t.Get("instructions_file"))
	r.settings = l.readSettings(askInheritable(t), defaults)
	r.Policy, r.Sets, r.MCP = r.policy.rules(), r.tools.value.sets, r.tools.value.servers
	r.Sandbox, r.Withheld = r.policy.sandbox, r.withheld.value
	r.Fence, r.AcceptFrom = r.fence.fence(), r.acceptFrom.value
	r.Budget, r.Memory = l.readRoleBudget(t.Get("budget")), l.readRoleMemory(t.Get("memory"))
	r.Worker = readLabel(t.Get("worker"))
	refuseWrittenKey(t)
	return r
}

// readProse only warns of a lost backslash, since a model may well be sent a tab.
func (l *loader) readProse(v *tomlfile.Value) string {
	if p, lost := v.LostBackslash(); lost {
		l.warnings.Add(p)
	}
	return strings.TrimSpace(v.Text(""))
}

// Operator names the person who runs an org, where a role could stand.
const Operator = "operator"

// readGoalCheck returns who judges the goal, as a role spells itself.
func (l *loader) readGoalCheck(v *tomlfile.Value) string {
	if !v.IsSet() {
		return ""
	}
	name := v.Word("")
	if strings.EqualFold(name, Operator) {
		return Operator
	}
	if role, ok := l.roles.resolve(v, name, `define that role, or write "operator" to confirm the goal yourself`); ok {
		return role.ID
	}
	return ""
}

// nameRoles is "role a" or "roles a, b".
func nameRoles(roles []*roleEntry) string { return nameIDs(roleIDs(roles)) }

func nameIDs(ids []string) string {
	if len(ids) == 1 {
		return "role " + ids[0]
	}
	return "roles " + tomlfile.List(ids)
}

func roleIDs(roles []*roleEntry) []string {
	ids := make([]string, len(roles))
	for i, role := range roles {
		ids[i] = role.ID
	}
	return ids
}

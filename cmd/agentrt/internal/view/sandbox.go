package view

import (
	"slices"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/runtime"
)

// sandboxes shows what confines each role, and so what becomes of its commands.
func (p *page) sandboxes(roles []runtime.Role) {
	if slices.ContainsFunc(roles, func(r runtime.Role) bool { return confinement(r) != confinement(roles[0]) }) {
		p.alike("sandbox", roles, confinement)
	} else {
		p.field("sandbox", safe.Line(confinement(roles[0])))
	}
}

func confinement(r runtime.Role) string {
	s := r.Sandbox
	parts := []string{s.Kind, `shell = "` + s.Shell + `"`}
	if s.Kind == "" {
		parts[0] = "none"
	}
	if s.ReadOnly {
		parts = append(parts, "the workspace is read-only")
	}
	if len(s.Read) > 0 {
		parts = append(parts, "also reads "+strings.Join(s.Read, ", "))
	}
	if len(s.Write) > 0 {
		parts = append(parts, "also writes "+strings.Join(s.Write, ", "))
	}
	return strings.Join(parts, "; ")
}

package view

import (
	"fmt"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// Request shows all that a call would do, with nothing hidden or cut.
func Request(style tty.Style, r api.Request) string {
	p := &page{Style: style}
	p.line("%s %s asks for approval to use %s", p.Paint(tty.Warning, r.ID+":"), r.Role, safe.Clip(safe.Line(r.Tool), 40))
	p.exact(2, r.Text)
	return p.String()
}

// Choices shows the commands that decide a request.
func Choices(file File, r api.Request) string {
	return fmt.Sprintf("  allow it with:  %s\n  refuse it with: %s\n", file.Command("approve", r.ID), file.Command("deny", r.ID))
}

// Question follows a [Request] on a terminal. It gives the length of one that
// may have scrolled out of sight.
func Question(style tty.Style, r api.Request) string {
	const sureToFit = 10
	rows := 0
	for _, line := range safe.Exact(r.Text) {
		rows += len(safe.Wrap(line, max(style.Columns-4, fewestColumns)))
	}
	what := r.ID
	if rows > sureToFit {
		what += ", all " + plural(rows, "line") + " of it"
	}
	return style.Paint(tty.Strong, "Approve "+what+"? [y/n]") + " "
}

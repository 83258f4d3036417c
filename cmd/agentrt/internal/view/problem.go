package view

import (
	"errors"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime"
)

// Error shows an error, whose lines after the first are its next steps.
func Error(err error) string { return strings.Join(safe.Lines(err.Error()), "\n") + "\n" }

// Warnings shows problems that stop nothing.
func Warnings(style tty.Style, problems []runtime.Problem) string {
	var out strings.Builder
	for _, problem := range problems {
		out.WriteString(style.Paint(tty.Warning, "warning: ") + Error(runtime.Problems{problem}))
	}
	return out.String()
}

// Error shows an error about this file. Only its indented lines are next steps:
// the others may quote anything.
func (f File) Error(err error) string {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "  ") {
			lines[i] = f.Hint(line)
		}
	}
	return Error(errors.New(strings.Join(lines, "\n")))
}

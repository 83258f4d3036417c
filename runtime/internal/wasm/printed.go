package wasm

import (
	"fmt"
	"slices"
	"strings"
)

// Printed returns what the plugin wrote to stdout and stderr in its last step, as a
// few short lines of printable text. After a fault, see [Fault.Printed].
func (i *Instance) Printed() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.guest == nil {
		return nil
	}
	return excerpt(i.guest.stderr.String())
}

// Printed is [Instance.Printed] for the step that failed.
func (f *Fault) Printed() []string { return excerpt(f.Stderr) }

// excerpt keeps the end of a text, or the start of the stack trace that it ends in.
func excerpt(text string) []string {
	const most = 40
	var lines []string
	for line := range strings.Lines(text) {
		if short := shortLine(line); short != "" && strings.HasPrefix(line, "\t") {
			lines = append(lines, "    "+short)
		} else if short != "" {
			lines = append(lines, short)
		}
	}
	if len(lines) <= most {
		return lines
	}
	start := len(lines) - most
	if i := slices.IndexFunc(lines[:start], givesUp); i >= 0 {
		start = i
	}
	return append(lines[start:start+most], fmt.Sprintf("(%d other lines are left out)", len(lines)-most))
}

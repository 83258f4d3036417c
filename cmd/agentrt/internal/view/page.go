// Package view puts orgs, runs and events into words. Each function returns whole
// lines in which all outside text has been made safe.
package view

import (
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

const (
	// margin begins each row of quoted text, so that none passes for agentrt's own.
	margin = "│ "
	// labelWidth is the column of a field's label, with the gap after it.
	labelWidth = 11
	// plainColumns bounds a line of progress where no terminal does.
	plainColumns = 160
	// fewestColumns is left for text however narrow the terminal is.
	fewestColumns = 16
)

// A page collects lines. Its methods take text that is already safe.
type page struct {
	tty.Style
	strings.Builder
}

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// room is the number of columns after an indent, or 0 for no limit.
func (p *page) room(indent int) int {
	if p.Columns == 0 {
		return 0
	}
	return max(p.Columns-indent, fewestColumns)
}

// clip cuts text to what fits on a row after an indent.
func (p *page) clip(indent int, text string) string {
	if p.Columns == 0 {
		return safe.Clip(text, plainColumns-indent)
	}
	return safe.Clip(text, p.room(indent))
}

// quote writes lines behind a margin. It wraps them itself, because a row that
// the terminal wrapped would have none.
func (p *page) quote(indent int, lines []string, wrapMargin string) {
	for _, line := range lines {
		before := margin
		for _, row := range safe.Wrap(line, p.room(indent+safe.Width(margin))) {
			p.line("%*s%s%s", indent, "", p.Paint(tty.Faint, before), row)
			before = wrapMargin
		}
	}
}

// exact quotes text that is not yet safe, character for character. In a command
// a line break has a meaning, so a wrapped row is marked as none.
func (p *page) exact(indent int, text string) { p.quote(indent, safe.Exact(text), "↳ ") }

// hang writes the first line after a head that is indent columns wide, and
// quotes the others below it.
func (p *page) hang(head string, indent int, lines []string) {
	if len(lines) == 0 {
		p.line("%s", head)
		return
	}
	for _, row := range safe.Wrap(lines[0], p.room(indent)) {
		p.line("%s%s", head, row)
		head = strings.Repeat(" ", indent)
	}
	p.quote(indent, lines[1:], margin)
}

func (p *page) label(name string) string { return p.Paint(tty.Faint, pad(name, labelWidth)) }

// field writes labelled text, if there is any.
func (p *page) field(name string, lines ...string) {
	if len(lines) > 0 && lines[0] != "" {
		p.hang(p.label(name), labelWidth, lines)
	}
}

// literal writes a path or a command unbroken, so that it can be copied.
func (p *page) literal(name, text string) { p.line("%s%s", p.label(name), text) }

// table writes rows in aligned columns, with a label before the first.
func (p *page) table(name string, rows [][]string) {
	for i, head := range align(rows) {
		p.hang(p.label(name)+head, labelWidth+safe.Width(head), rows[i][len(rows[i])-1:])
		name = ""
	}
}

// align returns all but the last cell of each row, in columns.
func align(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], safe.Width(cell))
		}
	}
	heads := make([]string, len(rows))
	for r, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if widths[i] > 0 {
				heads[r] += pad(cell, widths[i]+2)
			}
		}
	}
	return heads
}

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-safe.Width(text), 0))
}

// list joins names, and counts those past the first few.
func list(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", list(names[:most]), len(names)-most)
	}
	return safe.Line(strings.Join(names, ", "))
}

// join puts sep between the parts that are not empty.
func join(sep string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, sep)
}

package tomlfile

import (
	"fmt"
	"strings"
)

// A Place is a line of a file, named as the user named it. Line is 0 for the
// file as a whole.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Problem is one mistake: where it is, what is wrong, and what to do next.
type Problem struct {
	Place
	Cause string
	Hint  string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s: %s\n  %s", p.Place, p.Cause, p.Hint)
}

// Problems is the mistakes in a file, as a [Tally] tells them.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

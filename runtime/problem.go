package runtime

import (
	"errors"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Problem is a mistake in an org file, or something that it needs and this
// machine lacks.
type Problem struct {
	File string `json:"file"`
	// Line is 0 for the file as a whole.
	Line  int    `json:"line"`
	Cause string `json:"cause"`
	// Hint is what to do next.
	Hint string `json:"hint"`
}

func (p Problem) String() string {
	return config.Problem{Place: config.Place{File: p.File, Line: p.Line}, Cause: p.Cause, Hint: p.Hint}.String()
}

// Problems is the error of an org that cannot run. Nothing was started or spent.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

func publish(problems []config.Problem) Problems {
	var out Problems
	for _, p := range problems {
		out = append(out, Problem{File: p.File, Line: p.Line, Cause: p.Cause, Hint: p.Hint})
	}
	return out
}

// abridged joins lists of problems, without repeats, and counts those that are too many to show.
func abridged(lists ...[]Problem) []Problem {
	var tally tomlfile.Tally
	for _, p := range slices.Concat(lists...) {
		tally.Add(config.Problem{Place: config.Place{File: p.File, Line: p.Line}, Cause: p.Cause, Hint: p.Hint})
	}
	return publish(tally.Problems())
}

// published turns an internal error that lists problems into [Problems], and leaves any other.
func published(err error) error {
	if problems, ok := errors.AsType[config.Problems](err); ok {
		return publish(problems)
	}
	return err
}

// Package monomind turns a monomind org file, in either of its forms, into an org file.
//
// It holds no copy of the rules that an org file must keep. Whatever might break one
// is tried on the real loader, and what that refuses is narrowed or left out, with a note.
package monomind

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// An importer holds what is known of one file.
type importer struct {
	file    string
	names   names
	runners []hostabi.Runner
	notes   []*note
	noted   map[topic]*note
	// inlined counts the bytes that have been taken from instruction files.
	inlined int
}

// A note says what was not carried over as it was, for the org or for some roles.
type note struct {
	cause, hint string
	roles       []string
}

// A topic is what the roles that share a note have in common.
type topic struct {
	cause string
	ofOrg bool
}

// Import returns an org file that is valid in the current folder, and what it does not
// carry over. table has the names of runners, as TOML. A file that is not a monomind
// org is refused with [config.Problems].
func Import(file, table string, runners []hostabi.Runner) (text string, notes config.Problems, err error) {
	im := &importer{file: file, runners: runners, noted: map[topic]*note{}}
	if _, err := toml.Decode(table, &im.names); err != nil {
		return "", nil, err
	}
	top, err := read(file)
	if err != nil {
		return "", nil, err
	}
	o := im.readOrg(top)
	if faults := top.faults.Problems(); len(faults) > 0 {
		return "", nil, faults
	}
	if im.inlined > tomlfile.MaxFileSize {
		return "", nil, config.Problems{{
			Place: config.Place{File: file}, Cause: fmt.Sprintf("with its instruction files, the org file would be larger than %d MiB", tomlfile.MaxFileSize>>20),
			Hint: "import it without instructions_file, and then give the roles that key again",
		}}
	}
	for _, r := range o.roles {
		im.settle(r)
	}
	text = o.String()
	if problems := im.check(text); len(problems) > 0 {
		return "", nil, config.Problems{{
			Place: config.Place{File: file}, Cause: "it makes no valid org: " + problems[0].Cause, Hint: "change or remove that in the monomind file",
		}}
	}
	var told tomlfile.Tally
	for _, n := range im.notes {
		told.Add(config.Problem{Place: config.Place{File: file}, Cause: n.subject() + n.cause, Hint: n.hint})
	}
	return text, told.Problems(), nil
}

// check returns the mistakes in an org file, were it in the current folder.
func (im *importer) check(text string) config.Problems {
	path, err := filepath.Abs("org.toml")
	if err == nil {
		_, err = config.LoadFrom(config.Source{path: text}, path, im.runners)
	}
	if problems, ok := errors.AsType[config.Problems](err); ok || err == nil {
		return problems
	}
	return config.Problems{{Cause: err.Error()}}
}

// accepts reports whether a key, which may be dotted, is valid with that value.
func (im *importer) accepts(key string, value any) bool {
	var t table
	t.set("goal", "any")
	t.set("runner", im.names.Runner)
	t.set(key, value)
	return len(im.check(t.String()+"[roles.any]")) == 0
}

// note takes "" as the role for the org as a whole. Roles with the same note share it.
func (im *importer) note(role, hint, format string, args ...any) {
	about := topic{fmt.Sprintf(format, args...), role == ""}
	n := im.noted[about]
	if n == nil {
		n = &note{cause: about.cause, hint: hint}
		im.noted[about], im.notes = n, append(im.notes, n)
	}
	if role != "" && !slices.Contains(n.roles, role) {
		n.roles = append(n.roles, role)
	}
}

func (n *note) subject() string {
	switch len(n.roles) {
	case 0:
		return ""
	case 1:
		return "role " + n.roles[0] + ": "
	}
	return "roles " + tomlfile.List(n.roles) + ": "
}

func (im *importer) noteUnread(role string, o *object) {
	keys := o.unread()
	if more := len(keys) - tomlfile.MaxProblems; more > 0 {
		keys = append(keys[:tomlfile.MaxProblems], fmt.Sprintf("and %d more", more))
	}
	if len(keys) > 0 {
		im.note(role, "if agents should know any of it, add it to their instructions", "left out, for lack of an equivalent: %s", strings.Join(keys, ", "))
	}
}

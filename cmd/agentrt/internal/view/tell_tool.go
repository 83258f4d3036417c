package view

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

// toolVerbs has the host's tools whose effects have no events. Any other is shown by its name.
var toolVerbs = map[string]string{
	"read_file": "reads", "write_file": "writes", "edit_file": "edits", "search": "searches", "shell": "runs", "web_fetch": "fetches",
	"org_remember": "notes", "org_learn": "learns", "org_recall": "recalls", "knowledge_search": "looks up",
}

// subjects are the arguments that say most about a call, the most telling first.
var subjects = []string{"command", "pattern", "query", "url", "path", "file_path", "description"}

// orgTool matches the org's own tools under the names that CLIs give them, and
// captures the bare name.
var orgTool = regexp.MustCompile(`^(?:mcp_+)?(?:org[-_]+)?((?:org|board|agents)_\w+|ask_human|(?:ask|answer)_peer|(?:claim|handover)_file|(?:my|wait_for)_files|spawn_agents|web_fetch|knowledge_search)$`)

func (s *Story) toolStarted(f facts) entry {
	allowed := f.turn.allowed
	f.turn.allowed = ""
	if own := orgTool.FindStringSubmatch(f.Tool); own != nil {
		if f.Tool = own[1]; toolVerbs[f.Tool] == "" {
			return entry{} // its effect has a line
		}
	}
	subject := s.relative(subjectOf(f.Text))
	e := entry{verb: "uses", text: join(": ", f.Tool, subject)}
	if verb := toolVerbs[f.Tool]; verb != "" {
		if f.Tool == "org_remember" {
			subject = gjson.Get(f.Text, "content").String()
		}
		// Long arguments are cut in the journal, and may have lost the one that matters.
		_, target, _ := strings.Cut(allowed, ": ")
		e = entry{verb: verb, text: cmp.Or(subject, s.relative(target))}
	}
	if f.turn.calls == nil {
		f.turn.calls = map[string]string{}
	}
	f.turn.calls[f.ID], f.turn.latest = e.text, f.ID
	return e
}

// relative shortens a path within the workspace, which CLIs give in full.
func (s *Story) relative(path string) string {
	return strings.TrimPrefix(path, s.workspace+string(os.PathSeparator))
}

func subjectOf(arguments string) string {
	for _, name := range subjects {
		if value := gjson.Get(arguments, name); value.Exists() {
			return value.String()
		}
	}
	return ""
}

func (s *Story) toolEnded(f facts) entry {
	// Of calls that run side by side, an end must say which it is.
	from := ""
	if call := f.turn.calls[f.ID]; call != "" && (f.ID != f.turn.latest || len(f.turn.calls) > 1) {
		from = "from " + safe.Clip(safe.Line(call), 40)
	}
	delete(f.turn.calls, f.ID)
	f.turn.allowed = ""
	denial := slices.Index(f.turn.denials, f.Text)
	switch {
	case f.Error && denial >= 0: // a CLI reports it again, as the call's result
		f.turn.denials = slices.Delete(f.turn.denials, denial, denial+1)
	case f.Error:
		// A command's verdict is at the end of its output.
		return entry{tone: tty.Warning, verb: "gets", text: join(" ", "an error", from) + ": " + tail(f.Text, 2)}
	case s.detail == Log:
		return entry{tone: tty.Faint, verb: "gets", text: join(": ", from, cmp.Or(f.Text, "no output")), minor: true}
	}
	return entry{}
}

func (*Story) toolRefused(f facts) entry {
	return entry{tone: tty.Warning, verb: "refused", text: f.Tool + ": " + f.Reason}
}

func (*Story) policyAllowed(f facts) entry {
	f.turn.allowed = f.Text
	return entry{}
}

func (s *Story) policyDenied(f facts) entry {
	if len(f.turn.calls) > 0 {
		f.turn.denials = append(f.turn.denials, f.Reason)
	}
	if s.detail == Log {
		return entry{tone: tty.Bad, verb: "denied", text: f.Text + "\nrule: " + f.Rule + "\n" + f.Reason, whole: true}
	}
	return entry{tone: tty.Bad, verb: "denied", text: f.Text + " (" + cmp.Or(f.Rule, f.Reason) + ")"}
}

func (*Story) requestOpened(f facts) entry {
	e := entry{tone: tty.Warning, verb: "asks", text: f.ID + ": approval to use " + f.Tool, exact: f.Text}
	switch f.Kind {
	case "question":
		e.text, e.exact, e.whole, e.to = f.ID+": "+f.Text, "", true, Operator
	case "gate":
		e.text = f.ID + ": to pass a gate: " + f.Name
	case "mail":
		e.verb, e.text = "waits", f.ID+": the fence holds mail "+f.Name
	}
	return e
}

func (*Story) requestDecided(f facts) entry {
	switch by := f.ID + " by the operator"; {
	case f.get("unattended").Bool():
		return entry{tone: tty.Bad, verb: "denied", text: f.ID + ", since the run is unattended"}
	case f.Answer != "":
		return entry{tone: tty.Good, verb: "answered", text: by + ": " + f.Answer, to: Operator}
	case f.Approved && len(f.Always) > 0:
		return entry{tone: tty.Good, verb: "approved", text: by + ", and its like until the run ends"}
	case f.Approved:
		return entry{tone: tty.Good, verb: "approved", text: join(": ", by, f.Reason)}
	default:
		return entry{tone: tty.Bad, verb: "denied", text: join(": ", by, f.Reason)}
	}
}

func (*Story) requestClosed(f facts) entry {
	if !f.Withdrawn {
		return entry{}
	}
	return entry{tone: tty.Faint, verb: "withdraws", text: f.ID}
}

func (*Story) sandboxRefused(f facts) entry {
	return entry{tone: tty.Warning, verb: "finds", text: f.Text, whole: true}
}

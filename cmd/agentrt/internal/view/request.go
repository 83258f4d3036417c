package view

import (
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// Request shows all that is asked, with nothing hidden or cut.
func Request(style tty.Style, r api.Request) string {
	p := &page{Style: style}
	p.hang(p.Paint(tty.Warning, r.ID+":")+" ", len(r.ID+": "), []string{Asks(r)})
	p.exact(2, r.Text)
	return p.String()
}

// Asks says who asks for what kind of thing, and nothing of the request's text.
func Asks(r api.Request) string {
	switch r.Kind {
	case "question":
		return safe.Line(r.Role + " asks you")
	case "gate":
		return safe.Line(r.Role + " waits at the gate " + r.Name)
	case "mail":
		return safe.Line("the fence holds mail for " + r.Role + " " + r.Name)
	}
	return safe.Line(r.Role + " asks for approval to use " + safe.Clip(safe.Line(r.Tool), 40))
}

// Choices shows the commands that decide a request.
func Choices(file File, r api.Request) string {
	allow, refuse := "  allow it with:  "+file.Command("approve", r.ID)+"\n", "  refuse it with: "+file.Command("deny", r.ID)+"\n"
	switch r.Kind {
	case "question":
		allow = "  answer it with: " + file.Command("answer", r.ID, "TEXT") + "\n"
	case "approval":
		allow += "                  with --always, also " + Widened(r) + "\n"
	}
	return allow + refuse
}

// Always follows a [Request] that can be approved for the whole run.
func Always(style tty.Style, r api.Request) string {
	p := &page{Style: style}
	if r.Kind == "approval" {
		p.hang("  ", 2, []string{"always covers " + Widened(r) + ", until the run ends"})
	}
	return p.String()
}

// Widened says what an approval for the whole run covers.
func Widened(r api.Request) string {
	role := Root(r.Role)
	if len(r.Always) == 0 {
		return safe.Line("the very same call by " + role)
	}
	return safe.Line(fmt.Sprintf(`any "%s" by %s`, strings.Join(r.Always, `" or "`), role))
}

// Letter shows mail to the operator.
func Letter(style tty.Style, l api.Letter) string {
	p := &page{Style: style}
	head := l.From + " wrote"
	if len(l.ReplyTo) > 0 {
		head = l.From + " answered " + strings.Join(l.ReplyTo, ", ")
	}
	if head += " at " + l.Time.Local().Format("Jan 2 15:04"); l.Subject != "" {
		head += ": " + l.Subject
	}
	p.hang(p.Paint(tty.Faint, l.ID+":")+" ", len(l.ID+": "), []string{safe.Line(head)})
	p.quote(2, safe.Lines(l.Text), margin)
	return p.String()
}

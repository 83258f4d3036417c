package prompt

import "strings"

// Mail is a message from another role.
type Mail struct {
	ID, From, Subject, Text string
	// Stamped says that the host wrote the subject.
	Stamped bool
	// Foreign mail is from another org. The fence may have Flagged it, and the operator
	// Withheld its text.
	Foreign, Flagged, Withheld bool
}

// Mail adds a message. It has no template, because that took a third of all the time that a
// message takes through the engine.
func (b *Builder) Mail(m Mail, repeat bool) {
	b.begin()
	b.buf.WriteString("[mail " + m.ID + " from " + m.From + "]")
	b.buf.WriteString(m.Body())
	b.end(repeat)
}

// Body is all that follows the name of the message's sender.
func (m Mail) Body() string {
	var b strings.Builder
	if m.Stamped {
		b.WriteString(" " + m.Subject)
	} else if m.Subject != "" {
		b.WriteString(" Subject: " + m.Subject)
	}
	if m.Foreign || m.Flagged || m.Withheld {
		render(&b, "mail.cautions", m)
	}
	if m.Text != "" {
		b.WriteString("\n" + quote(m.Text))
	}
	return b.String()
}

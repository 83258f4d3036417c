package endpoint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// bridgeText is what a bridge says. The servers that need one refuse an empty message.
const bridgeText = "Understood."

// orderRefusals are how Mistral, DeepSeek and many chat templates say that a
// prompt may follow only a reply without tool calls.
var orderRefusals = []string{"unexpected role", "must alternate", "should alternate", "successive user"}

// An order notes where a conversation breaks that rule, as it does after a steer,
// an interrupt or an empty reply. Most servers do not mind. Once one has, requests
// carry a bridge over each gap, and the stored entries stay as they are.
//
// A new session is not told the kinds of those entries, so the order travels in
// the resume token.
type order struct {
	strict bool
	// due is the entry that may be a prompt: the first, or the one after the
	// latest reply without tool calls.
	due int
	// gaps are the prompts that were not due.
	gaps []int
}

func parseOrder(text string) order {
	var o order
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, "=")
		switch entry, err := strconv.Atoi(value); {
		case name == "strict":
			o.strict = true
		case name == "due" && err == nil:
			o.due = entry
		case name == "gap" && err == nil:
			o.gaps = append(o.gaps, entry)
		}
	}
	return o
}

func (o *order) String() string {
	fields := []string{"due=" + strconv.Itoa(o.due)}
	for _, gap := range o.gaps {
		fields = append(fields, "gap="+strconv.Itoa(gap))
	}
	if o.strict {
		fields = append(fields, "strict")
	}
	return strings.Join(fields, " ")
}

// note takes the conversation's nth entry.
func (o *order) note(n int, entry hostabi.Append) {
	switch {
	case entry.Kind == hostabi.EntryReply && len(entry.ToolCalls) == 0:
		o.due = n + 1
	case entry.Kind == hostabi.EntryPrompt && n != o.due:
		o.gaps = append(o.gaps, n)
	}
}

// adapt reports whether bridges will from now on avoid the cause of a refusal.
func (o *order) adapt(refusal serverError) bool {
	if o.strict || len(o.gaps) == 0 || !refusal.mentions(orderRefusals...) {
		return false
	}
	o.strict = true
	return true
}

// body returns the parts of a request, and their literals.
func (s *session) body(maxOutput int) (parts []hostabi.Part, literals []byte) {
	literal := func(b []byte) {
		parts, literals = append(parts, hostabi.Part{Literal: len(b)}), append(literals, b...)
	}
	from := 0
	entriesTo := func(to int) {
		parts, from = append(parts, hostabi.Part{From: from, To: to, Separator: ","}), to
	}
	head, tail := s.format.Body(maxOutput)
	literal(head)
	if s.order.strict {
		bridge := slices.Concat([]byte(","), s.format.Bridge(bridgeText), []byte(","))
		for _, gap := range s.order.gaps {
			entriesTo(gap)
			literal(bridge)
		}
	}
	entriesTo(s.entries)
	literal(tail)
	return parts, literals
}

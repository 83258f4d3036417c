// Package mail holds what waits for a role until its conversation has it.
package mail

import "slices"

// The limits of what agents may send. The host's own messages are never
// refused, because nobody could be told of the refusal.
const (
	MaxText     = 2 << 20
	maxMessages = 1000
	maxBytes    = 8 << 20
)

// Kind is what a [Message] stands for. Everything that reaches an agent goes
// through its mailbox, so that one set of rules delivers it all.
type Kind string

// The kinds of message.
const (
	Letter   Kind = "letter"   // from another role, or the operator
	Result   Kind = "result"   // a task's end, from its assignee to its creator
	Question Kind = "question" // from a peer, who waits for the answer
	Errand   Kind = "errand"   // to a sub-agent, from its parent
	Foreign  Kind = "foreign"  // from a role of another org
	Goal     Kind = "goal"     // the run's goal, for the lead
	Task     Kind = "task"     // the task whose id it has
	Note     Kind = "note"     // from the host
	Briefing Kind = "briefing" // where things stand, written when it is sent
)

// A Message is one item of a mailbox.
type Message struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	From    string `json:"from,omitempty"`
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text,omitempty"`
	// Urgent mail steers a running turn. Quiet mail wakes nobody.
	Urgent bool `json:"urgent,omitempty"`
	Quiet  bool `json:"quiet,omitempty"`
	// Hops counts the letters in the causal chain that ends with this one.
	Hops int `json:"hops,omitempty"`
	// Setback says that it reports a task that failed or was cancelled.
	Setback bool `json:"setback,omitempty"`
	// Repeat says that the conversation may hold it already.
	Repeat bool `json:"repeat,omitempty"`
	// Flag is the pattern of the fence that it matches. While it is Held, neither it nor
	// its sender's later mail is delivered. Withheld says that its text never will be.
	Flag     string `json:"flag,omitempty"`
	Held     bool   `json:"held,omitempty"`
	Withheld bool   `json:"withheld,omitempty"`
}

// Stamped reports whether the host wrote the subject.
func (m Message) Stamped() bool { return m.Kind == Result || m.Kind == Question }

// Personal reports whether it is the goal or has a sender, and so matters beyond any task.
func (m Message) Personal() bool { return m.From != "" || m.Kind == Goal }

// A Box is a role's mailbox. One prompt at most is on its way at a time, which
// keeps each sender's mail in order whatever becomes of that prompt.
type Box struct {
	Waiting []Message `json:"waiting,omitempty"`
	// Prompt is the id of the prompt that carries Sent, or 0.
	Prompt int       `json:"prompt,omitempty"`
	Sent   []Message `json:"sent,omitempty"`

	// Stuck are the senders with a message that is Held.
	Stuck []string `json:"stuck,omitempty"`
	// Totals of Waiting. The last two leave out what is stuck.
	Bytes  int `json:"bytes,omitempty"`
	Waking int `json:"waking,omitempty"`
	Urgent int `json:"urgent,omitempty"`
}

// HasRoom reports whether a letter of this size may be put in.
func (b *Box) HasRoom(size int) bool {
	return len(b.Waiting) < maxMessages && b.Bytes+size <= maxBytes
}

// Has reports whether the message with this id is not yet delivered.
func (b *Box) Has(id string) bool { return b.Waits(id) || slices.ContainsFunc(b.Sent, named(id)) }

// Waits reports whether the message with this id is not yet on its way.
func (b *Box) Waits(id string) bool { return slices.ContainsFunc(b.Waiting, named(id)) }

// Put adds a message at the end.
func (b *Box) Put(m Message) {
	b.Waiting = append(b.Waiting, m)
	b.count(m)
}

// PutFirst adds messages ahead of all that wait.
func (b *Box) PutFirst(messages ...Message) {
	b.setWaiting(slices.Concat(messages, b.Waiting))
}

// Postpone moves a message that waits to the end.
func (b *Box) Postpone(id string) {
	if i := slices.IndexFunc(b.Waiting, named(id)); i >= 0 {
		b.setWaiting(slices.Concat(b.Waiting[:i], b.Waiting[i+1:], b.Waiting[i:i+1]))
	}
}

// Remove takes out a message that no longer applies.
func (b *Box) Remove(id string) {
	b.Sent = slices.DeleteFunc(b.Sent, named(id))
	b.setWaiting(slices.DeleteFunc(b.Waiting, named(id)))
}

// Change edits a message that waits.
func (b *Box) Change(id string, edit func(*Message)) {
	if i := slices.IndexFunc(b.Waiting, named(id)); i >= 0 {
		edit(&b.Waiting[i])
		b.setWaiting(b.Waiting)
	}
}

// free returns the waiting messages that may be delivered.
func (b *Box) free() []Message {
	if len(b.Stuck) == 0 {
		return b.Waiting
	}
	stuck := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(b.Waiting), func(m Message) bool {
		stuck[m.From] = stuck[m.From] || m.Held
		return stuck[m.From]
	})
}

// All picks what waits, as far as it fits in one prompt.
func (b *Box) All() []string {
	var ids []string
	size := 0
	for _, m := range b.free() {
		if size += len(m.Text); size > maxBytes && len(ids) > 0 {
			break
		}
		ids = append(ids, m.ID)
	}
	return ids
}

// Next picks the first message that calls for an answer, after the quiet ones
// that came before it.
func (b *Box) Next() []string {
	var ids []string
	for _, m := range b.free() {
		if ids = append(ids, m.ID); !m.Quiet {
			break
		}
	}
	return ids
}

// Pressing picks the urgent messages, and all that their senders wrote before.
func (b *Box) Pressing() []string {
	var ids []string
	pressing := map[string]bool{}
	for _, m := range slices.Backward(b.free()) {
		if m.Urgent || pressing[m.From] {
			pressing[m.From] = true
			ids = append(ids, m.ID)
		}
	}
	slices.Reverse(ids)
	return ids
}

// Send puts the picked messages on their way in a prompt.
func (b *Box) Send(prompt int, ids []string) {
	var left []Message
	for _, m := range b.Waiting {
		if len(ids) > 0 && m.ID == ids[0] {
			b.Sent, ids = append(b.Sent, m), ids[1:]
		} else {
			left = append(left, m)
		}
	}
	b.Prompt = prompt
	b.setWaiting(left)
}

// Deliver removes and returns the messages that were on their way.
func (b *Box) Deliver() []Message {
	sent := b.Sent
	b.Prompt, b.Sent = 0, nil
	return sent
}

// Return makes the messages that were on their way wait again. With uncertain,
// they are marked as possible repeats.
func (b *Box) Return(uncertain bool) {
	sent := b.Deliver()
	if len(sent) == 0 {
		return
	}
	for i := range sent {
		sent[i].Repeat = sent[i].Repeat || uncertain
	}
	b.PutFirst(sent...)
}

func (b *Box) setWaiting(messages []Message) {
	b.Waiting, b.Stuck, b.Bytes, b.Waking, b.Urgent = messages, nil, 0, 0, 0
	for _, m := range messages {
		b.count(m)
	}
}

func (b *Box) count(m Message) {
	b.Bytes += len(m.Text)
	if slices.Contains(b.Stuck, m.From) {
		return
	}
	if m.Held {
		b.Stuck = append(b.Stuck, m.From)
		return
	}
	if !m.Quiet {
		b.Waking++
	}
	if m.Urgent {
		b.Urgent++
	}
}

func named(id string) func(Message) bool { return func(m Message) bool { return m.ID == id } }

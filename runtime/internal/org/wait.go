package org

import (
	"slices"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// maxToolWait is how long a tool call may block, because several CLIs give up on
// one after a minute.
const maxToolWait = 45 * time.Second

// A Wait is a tool call whose answer takes time. The agent holds no slot while the
// call blocks. Whatever keeps the answer from reaching the call, it comes as mail.
type Wait struct {
	// ID names what is awaited, such as a task or a question.
	ID string `json:"id"`
	// For is "check", "peer", "agents" or "files".
	For  string `json:"for"`
	Tool string `json:"tool"`
	// Ask is the call, which blocks until Until. Once it is 0 the answer goes by mail.
	Ask   int       `json:"ask,omitempty"`
	Until time.Time `json:"until,omitzero"`

	Answer *Answer `json:"answer,omitempty"`
	// Told says that the call was given the answer, which its conversation may not
	// hold yet.
	Told bool `json:"told,omitempty"`
}

// An Answer is the result of a call that waited.
type Answer struct {
	Text  string `json:"text"`
	Error bool   `json:"error,omitempty"`
	// Quiet says that it is not worth waking for.
	Quiet bool `json:"quiet,omitempty"`
}

func (w *Wait) blocks() bool { return w.Ask != 0 && !w.Told }

// blockers counts the agent's calls that wait for a person or an answer.
func (r *Role) blockers() int {
	n := len(r.Requests)
	for _, w := range r.Waits {
		if w.blocks() {
			n++
		}
	}
	return n
}

// unblockable reports whether the one call that holds the agent up can be answered.
func (r *Role) unblockable() bool {
	return r.blockers() == 1 && (len(r.Requests) == 1 && r.Requests[0].Decided || r.answeredWait() != nil)
}

func (r *Role) answeredWait() *Wait {
	return find(r.Waits, func(w *Wait) bool { return w.blocks() && w.Answer != nil })
}

// openWait returns nil unless the role has yet to get an answer about id.
func (r *Role) openWait(id string) *Wait {
	return find(r.Waits, func(w *Wait) bool { return w.ID == id && w.Answer == nil })
}

// await makes a tool call wait. Its results are the tool's.
func (d *decision) await(call toolCall, what, id string) (string, error) {
	w := Wait{ID: id, For: what, Tool: call.name}
	if call.role.Phase != Working || call.role.Turn.Yielded {
		d.emit(call.role, &waitBegan{w})
		return prompt.Note("later", prompt.Facts{"For": what}), nil
	}
	w.Ask, w.Until = call.ask, d.now.Add(maxToolWait)
	d.emit(call.role, &waitBegan{w})
	return "", errAnsweredLater
}

// answerSurely answers a call at once, with what must not be lost if its agent is.
func (d *decision) answerSurely(call toolCall, what, id, text string) (string, error) {
	later, err := d.await(call, what, id)
	w := call.role.Waits[len(call.role.Waits)-1]
	if d.answer(call.role, id, Answer{Text: text}); w.blocks() {
		d.tellAnswer(call.role, w)
	}
	return later, err
}

// answer ends r's wait for id. One that does not wait gets mail.
func (d *decision) answer(r *Role, id string, a Answer) {
	if w := r.openWait(id); w != nil {
		d.emit(r, &waitAnswered{Wait: slices.Index(r.Waits, w), ID: id, Answer: a})
	} else {
		d.sendNote(r, &noteSent{Text: a.Text, Quiet: a.Quiet, Urgent: !a.Quiet && r.Phase == Working})
	}
}

// tendWaits passes on the answers that need no slot, and frees the calls that have
// blocked for as long as they may.
func (d *decision) tendWaits(r *Role) {
	for _, w := range slices.Clone(r.Waits) {
		if w.blocks() {
			switch overdue := !d.now.Before(w.Until); {
			case w.Answer != nil && (r.blockers() > 1 || d.Stop != nil || overdue && d.slotFor(r)):
				d.tellAnswer(r, w)
			case overdue, d.Stop != nil:
				d.deferWait(r, w)
			}
		}
		if w.Ask == 0 && w.Answer != nil {
			facts := prompt.Facts{"Tool": w.Tool, "Text": w.Answer.Text, "Repeat": w.Told && r.Memory != MemoryHost}
			d.emit(r, &waitEnded{Wait: slices.Index(r.Waits, w), ID: w.ID})
			d.sendNote(r, &noteSent{Text: prompt.Note("late", facts), Quiet: w.Answer.Quiet, Urgent: !w.Answer.Quiet && r.Phase == Working})
		}
	}
}

func (d *decision) tellAnswer(r *Role, w *Wait) {
	d.emit(r, &waitTold{Wait: slices.Index(r.Waits, w), ID: w.ID})
	d.tell(r, hostabi.ToolResult{Ask: w.Ask, IsError: w.Answer.Error, Body: []byte(w.Answer.Text)})
}

// deferWait tells a call that its answer will come as mail. If others have taken every
// slot meanwhile, the turn ends there.
func (d *decision) deferWait(r *Role, w *Wait) {
	ask, crowded := w.Ask, r.blockers() == 1 && d.Stop == nil && !d.slotFor(r)
	if crowded {
		d.emit(r, &turnYielded{})
	}
	d.emit(r, &waitDeferred{Wait: slices.Index(r.Waits, w), ID: w.ID})
	d.tell(r, hostabi.ToolResult{Ask: ask, Body: []byte(prompt.Note("later", prompt.Facts{"For": w.For}))})
	if crowded {
		d.tell(r, hostabi.Interrupt{})
	}
}

// withdrawWait is for a call that its agent no longer listens to.
func (d *decision) withdrawWait(r *Role, ask int) {
	if i := slices.IndexFunc(r.Waits, func(w *Wait) bool { return w.Ask == ask }); i >= 0 {
		d.emit(r, &waitDeferred{Wait: i, ID: r.Waits[i].ID})
	}
}

// Answered says that the conversation holds the result of a call to one of the org's tools.
type Answered struct {
	Origin
	Ask int
}

func (in Answered) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil {
		if i := slices.IndexFunc(r.Waits, func(w *Wait) bool { return w.Ask == in.Ask && w.Told }); i >= 0 {
			d.emit(r, &waitEnded{Wait: i, ID: r.Waits[i].ID})
		}
	}
	return nil
}

// mailAnswers has the answers to the role's calls go by mail, with evenTold also those that
// a call was given and its conversation may yet come to hold.
func (r *Role) mailAnswers(evenTold bool) {
	for _, w := range r.Waits {
		if evenTold || !w.Told {
			w.Ask, w.Until = 0, time.Time{}
		}
	}
}

type waitBegan struct{ Wait }

func (e *waitBegan) apply(s *State, r *Role) {
	r.Waits = append(r.Waits, new(e.Wait))
	s.answered(r)
}

// In these events Wait is its place among the role's.

type waitAnswered struct {
	Wait int    `json:"wait"`
	ID   string `json:"id"`
	Answer
}

func (e *waitAnswered) apply(_ *State, r *Role) { r.Waits[e.Wait].Answer = new(e.Answer) }

type waitTold struct {
	Wait int    `json:"wait"`
	ID   string `json:"id"`
}

func (e *waitTold) apply(s *State, r *Role) {
	s.dequeue(r)
	r.Waits[e.Wait].Told, r.Waits[e.Wait].Until = true, time.Time{}
}

type waitDeferred struct {
	Wait int    `json:"wait"`
	ID   string `json:"id"`
}

func (e *waitDeferred) apply(s *State, r *Role) {
	s.dequeue(r)
	r.Waits[e.Wait].Ask, r.Waits[e.Wait].Until = 0, time.Time{}
}

type waitEnded struct {
	Wait int    `json:"wait"`
	ID   string `json:"id"`
}

func (e *waitEnded) apply(_ *State, r *Role) { r.Waits = slices.Delete(r.Waits, e.Wait, e.Wait+1) }

// turnYielded says that the host ends a turn which has no slot to go on in.
type turnYielded struct{}

func (*turnYielded) apply(_ *State, r *Role) { r.Turn.Yielded, r.Turn.Interrupted = true, true }

// waitsFor reports whether from cannot get on until to does something, because of
// files or questions. A new wait of to's for from would then never end.
func (s *State) waitsFor(from, to *Role) bool {
	seen := roleSet{}
	for next := []*Role{from}; len(next) > 0; next = next[1:] {
		if _, ok := seen[next[0]]; ok {
			continue
		}
		if next[0] == to {
			return true
		}
		seen.keep(next[0], true)
		for _, id := range append(s.Desk.Ahead(next[0].ID), s.askedBy(next[0])...) {
			next = append(next, s.Role(id))
		}
	}
	return false
}

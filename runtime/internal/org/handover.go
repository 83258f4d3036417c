package org

import "github.com/agentrt/agentrt/runtime/internal/prompt"

// A Handover moves a turn from a conversation that is nearly full to a fresh one.
// The turn is interrupted between two calls, so no tool call is parted from its
// result. The agent is then asked for a summary, which goes into its briefing.
type Handover string

// The stages of a handover.
const (
	HandoverDue     Handover = "due"     // the turn is being interrupted
	HandoverWriting Handover = "writing" // the agent has been asked for its summary
)

// maxSummaryCalls allows for a model that tries a tool before it writes.
const maxSummaryCalls = 2

// Trimmed says that the first Entries of a conversation are now sent in their
// short form.
type Trimmed struct {
	Origin
	Entries int
}

func (in Trimmed) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil {
		d.emit(r, &conversationTrimmed{Entries: in.Entries})
	}
	return nil
}

// conversationTrimmed says that the first entries are sent in their short form.
type conversationTrimmed struct {
	Entries int `json:"entries"`
}

func (e *conversationTrimmed) apply(_ *State, r *Role) {
	r.Conversation.Trimmed, r.Conversation.Used = e.Entries, 0
}

// Crowded says that a conversation is nearly full even so. It comes just before
// an ask for a model call.
type Crowded struct{ Origin }

func (in Crowded) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil && r.Phase == Working && r.Turn.Handover == "" && !r.Turn.Interrupted {
		d.emit(r, &conversationCrowded{Stage: HandoverDue})
	}
	return nil
}

type conversationCrowded struct {
	Stage Handover `json:"stage"`
}

func (e *conversationCrowded) apply(_ *State, r *Role) {
	r.Turn.Handover, r.Turn.SummaryCalls, r.Turn.Summary = e.Stage, 0, ""
}

// withholdsCall reports whether the plugin's turn has to end, for a handover or for lack of a slot.
func (t *Turn) withholdsCall() bool {
	return t.Yielded || t.Handover == HandoverDue || t.Handover == HandoverWriting && t.SummaryCalls >= maxSummaryCalls
}

func (r *Role) summarising() bool { return r.Turn != nil && r.Turn.Handover == HandoverWriting }

// handOver takes the next step of a handover, now that the plugin's turn has ended.
func (d *decision) handOver(r *Role) {
	if r.summarising() {
		reset := &conversationReset{Reason: "its context was nearly full", Summary: r.Turn.Summary}
		if reset.Summary == "" {
			reset.Reason += ", and it wrote no summary"
		}
		d.emit(r, reset)
		d.closeSession(r, false)
		return
	}
	d.emit(r, &conversationCrowded{Stage: HandoverWriting})
	d.sendNote(r, &noteSent{ID: summaryNote, Text: prompt.Note("summarise", nil), Quiet: true})
	d.sendPrompt(r, []string{summaryNote})
}

package org

func (d *decision) markConversation(r *Role, token string) {
	if token != r.Conversation.Resume {
		d.emit(r, &conversationMarked{Token: token})
	}
}

// conversationMarked records how a later session resumes the conversation.
type conversationMarked struct {
	Token string `json:"token"`
}

func (e *conversationMarked) apply(_ *State, r *Role) { r.Conversation.Resume = e.Token }

type conversationMeasured struct {
	Used int64 `json:"used"`
	Size int64 `json:"size,omitempty"`
}

func (e *conversationMeasured) apply(_ *State, r *Role) {
	r.Conversation.Used, r.Conversation.Size = e.Used, e.Size
}

// resetConversation makes the role's next session start afresh, from a
// briefing. The reason is empty when that is simply how its runner works.
func (d *decision) resetConversation(r *Role, reason string) {
	d.emit(r, &conversationReset{Reason: reason})
}

type conversationReset struct {
	Reason string `json:"reason,omitempty"`
}

func (*conversationReset) apply(_ *State, r *Role) {
	if r.Conversation.Begun {
		r.brief()
	}
	r.Conversation = Conversation{Number: r.Conversation.Number + 1}
}

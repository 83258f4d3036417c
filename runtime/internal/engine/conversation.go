package engine

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

func conversationKey(role string, number int) string {
	return fmt.Sprintf("%s/%d", strings.ToLower(role), number)
}

func readConversation(st *store.Store, run, conversation string) ([]session.Entry, error) {
	stored, err := st.Conversation(run, conversation)
	if err != nil {
		return nil, err
	}
	entries := make([]session.Entry, len(stored))
	for i, e := range stored {
		if err := json.Unmarshal(e.Meta, &entries[i]); err != nil {
			return nil, err
		}
		entries[i].Body = e.Body
	}
	return entries, nil
}

// inherit adds to the first commit of a follow-up a copy of the conversation with which its
// lead goes on. So no kill leaves a run without it, and the earlier run can be pruned.
func (t *transaction) inherit(st *store.Store, start org.Start) error {
	earlier, lead := start.Earlier, start.Spec.Roles[0]
	if earlier == nil || lead.Memory != org.MemoryHost || earlier.Unfit(lead) != "" {
		return nil
	}
	entries, err := readConversation(st, earlier.Run, conversationKey(earlier.Lead, earlier.Conversation.Number))
	t.append(conversationKey(lead.ID, 1), entries)
	return err
}

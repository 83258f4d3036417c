package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/api"
)

// mailEvent has the fields of the events that tell of a message and its answer.
type mailEvent struct {
	ID       string   `json:"id"`
	To       string   `json:"to"`
	Text     string   `json:"text"`
	ReplyTo  []string `json:"reply_to"`
	Messages []string `json:"messages"`
	Reason   string   `json:"reason"`
}

// awaitReply returns the answer to a message that was sent after the run was found.
func awaitReply(ctx context.Context, run latestRun, m api.Message) (string, error) {
	id := ""
	for event, err := range run.Events(ctx, run.status.Run, api.EventQuery{After: run.status.Seq, Follow: true}) {
		var e mailEvent
		if err == nil && strings.HasPrefix(event.Type, "message.") {
			err = event.Decode(&e)
		}
		switch {
		case err != nil:
			return "", err
		case id == "":
			if event.Role == "" && strings.EqualFold(e.To, strings.TrimSpace(m.To)) && journaledAs(m.Text, e.Text) {
				id = e.ID
			}
		case slices.Contains(e.ReplyTo, id):
			return e.Text, nil
		case slices.Contains(e.Messages, id):
			fmt.Fprint(os.Stderr, run.file.Error(fmt.Errorf("%s gives no answer: %s\n  see what it did with: agentrt logs --role %[1]s", event.Role, e.Reason)))
			return "", exitFailed
		}
	}
	fmt.Fprintln(os.Stderr, "the run is paused; the answer will be in the inbox once you continue it with: "+run.file.Command("run"))
	return "", exitPaused
}

// journaledAs reports whether the journal, which cuts out secrets, could have this for a text.
func journaledAs(text, journaled string) bool {
	text = string([]rune(text)) // that mends bad UTF-8 as the journal does
	start, _, cut := strings.Cut(journaled, hostabi.Redacted)
	return text == journaled || cut && strings.HasPrefix(text, start)
}

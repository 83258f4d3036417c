package session

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// maxExplained bounds what a session remembers, and so tells the operator.
const maxExplained = 20

// tellOperator returns the refusals that are new.
func (s *Session) tellOperator(refusals []string) (fresh []string) {
	for _, refusal := range refusals {
		if len(s.explained) < maxExplained && !slices.Contains(s.explained, refusal) {
			s.explained, fresh = append(s.explained, refusal), append(fresh, refusal)
			s.submit(org.Forbidden{Origin: s.cfg.Origin, Text: s.cfg.Secrets.String(refusal)})
		}
	}
	return fresh
}

// explainOutput looks at what one of a CLI's own tools printed. The CLI takes that straight
// to the model, so the explanation waits for the next prompt.
func (s *Session) explainOutput(output []byte) {
	for _, refusal := range s.tellOperator(s.berth.Refusals(string(output))) {
		s.notes = append(s.notes, prompt.Note("sandbox_refused", prompt.Facts{"Text": refusal}))
	}
}

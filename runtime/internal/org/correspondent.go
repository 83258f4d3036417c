package org

import (
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// foreignPatience is how long a role counts as waiting for another org's answer.
const foreignPatience = 30 * time.Minute

// A Correspondent is another org with which a role has an exchange open. Until is set if
// the role waits for an answer, and otherwise it owes one.
type Correspondent struct {
	Org   string    `json:"org"`
	Until time.Time `json:"until,omitzero"`
}

func (r *Role) correspondent(org string) *Correspondent {
	return find(r.Correspondents, func(c *Correspondent) bool { return strings.EqualFold(c.Org, org) })
}

func (r *Role) awaitsOrg() bool {
	return slices.ContainsFunc(r.Correspondents, func(c *Correspondent) bool { return !c.Until.IsZero() })
}

func (r *Role) closeExchange(org string) {
	r.Correspondents = slices.DeleteFunc(r.Correspondents, func(c *Correspondent) bool { return strings.EqualFold(c.Org, org) })
}

func (d *decision) tendExchanges(r *Role) {
	for _, c := range slices.Clone(r.Correspondents) {
		if !c.Until.IsZero() && !d.now.Before(c.Until) {
			d.emit(r, &parcelUnanswered{Org: c.Org})
			d.sendNote(r, &noteSent{Text: prompt.Note("org_silent", prompt.Facts{"Org": c.Org}), Quiet: true})
		}
	}
}

type parcelUnanswered struct {
	Org string `json:"org"`
}

func (e *parcelUnanswered) apply(_ *State, r *Role) { r.closeExchange(e.Org) }

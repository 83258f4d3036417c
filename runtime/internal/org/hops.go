package org

import (
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// checkHops cuts a chain of letters that has grown too long.
func (d *decision) checkHops(from, to *Role, hops int) error {
	refusal := d.Limits.refuseHops(hops)
	if refusal == nil {
		return nil
	}
	// Telling the lead starts a new chain, so it is done once between nudges.
	told := d.ChainCut
	d.emit(from, &chainCut{To: to.ID, Hops: d.Limits.MaxHops})
	if !told {
		d.note(d.lead(), "chain_cut", prompt.Facts{"From": from.ID, "To": to.ID, "Hops": d.Limits.MaxHops})
	}
	return refusal
}

func (l Limits) refuseHops(hops int) error {
	if l.MaxHops == 0 || hops <= l.MaxHops {
		return nil
	}
	return fmt.Errorf("refused: this exchange has gone on for %d messages with no task done or file changed; "+
		"do not acknowledge mail; get on with the work, or end your turn", l.MaxHops)
}

type chainCut struct {
	To   string `json:"to"`
	Hops int    `json:"hops"`
}

func (*chainCut) apply(s *State, _ *Role) { s.ChainCut = true }

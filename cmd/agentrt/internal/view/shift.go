package view

import (
	"time"

	"github.com/agentrt/agentrt/runtime/api"
)

// shift shows on what terms a live run works.
func (p *page) shift(s api.Status, now time.Time) {
	if !Live(s) {
		return
	}
	if s.Unattended {
		p.field("requests", "are denied: the run is unattended")
	}
	if !s.Until.IsZero() && !s.Stopping {
		p.field("time", "it pauses at "+clock(now, s.Until))
	}
}

func (p *page) follows(s api.Status) {
	if s.Follows != "" {
		p.field("follows", "run "+s.Follows)
	}
}

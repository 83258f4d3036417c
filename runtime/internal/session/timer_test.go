package session

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
)

// anyStation has nothing to save or show.
type anyStation struct{ machine.Station }

func (anyStation) Save() error           { return nil }
func (anyStation) Show(machine.Activity) {}

func TestTheTimerOfAnInterruptClosesTheSessionOnlyInItsOwnTurn(t *testing.T) {
	prompt := func(s *Session) { s.hear(hostabi.Prompt{}) }
	interrupt := func(s *Session) { s.hear(hostabi.Interrupt{}) }
	end := func(s *Session) { s.follow(hostabi.TurnEnded{Reason: hostabi.TurnInterrupted}) }
	// A timer that fires here waits in the inbox until the story is over.
	outlast := func(*Session) {
		time.Sleep(interruptGrace)
		synctest.Wait()
	}
	for name, c := range map[string]struct {
		story  []func(*Session)
		closes bool
	}{
		"the turn goes on":                     {[]func(*Session){outlast}, true},
		"the next turn is long":                {[]func(*Session){end, prompt, outlast}, false},
		"it fires just as the turn ends":       {[]func(*Session){outlast, end, prompt}, false},
		"the next turn has a timer of its own": {[]func(*Session){outlast, end, prompt, interrupt}, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &Session{phase: open, inbox: newInbox(), timers: map[int]*time.Timer{}, cancel: func() {}}
			s.cfg.Runner.Features, s.berth.Station = []hostabi.Feature{hostabi.FeatureInterrupt}, anyStation{}
			prompt(s)
			interrupt(s)
			for _, happen := range c.story {
				happen(s)
			}
			if s.inbox.drain(); (s.phase == closing) != c.closes {
				t.Errorf("if %s, the session closes: %t", name, !c.closes)
			}
		})
	}
}

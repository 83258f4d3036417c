package sdk

import (
	"encoding/json"

	"github.com/agentrt/agentrt/hostabi"
)

// module is what the exported functions act on.
var module guest

// A guest is a set of runners, and the one session that is open on them.
type guest struct {
	runners []Runner
	host    Host
	session Session
}

func (g *guest) describe() []byte {
	var m hostabi.Manifest
	for _, r := range g.runners {
		m.Runners = append(m.Runners, r.Manifest)
	}
	out, err := json.Marshal(m)
	if err != nil {
		panic(err) // a manifest holds nothing that JSON cannot
	}
	return out
}

// step handles a batch of event frames, which it keeps, and returns action
// frames, which are valid until the next step.
func (g *guest) step(batch []byte) []byte {
	g.host.frames = g.host.frames[:0]
	for len(batch) > 0 {
		header, body, rest, err := hostabi.CutFrame(batch)
		if err != nil {
			panic(err) // the host is broken, and a trap is how to tell it
		}
		batch = rest
		switch event := decodeEvent(header, body).(type) {
		case nil:
		case hostabi.Open:
			g.open(event)
		default:
			if g.session != nil && !g.host.failed {
				g.session.Handle(event)
			}
		}
	}
	return g.host.frames
}

func (g *guest) open(open hostabi.Open) {
	g.host, g.session = Host{frames: g.host.frames, seed: open.Seed}, nil
	for _, r := range g.runners {
		if r.Manifest.Name == open.Runner {
			g.session = r.Open(&g.host, open)
			return
		}
	}
	g.host.Do(hostabi.Fail{Class: hostabi.FailFatal, Message: "the module has no runner named " + open.Runner})
}

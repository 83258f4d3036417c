// Command mirror is a plugin that shows what the SDK's codec makes of each event
// and action.
package main

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm/testdata/mirror/specimen"
	"github.com/agentrt/agentrt/sdk"
)

func init() {
	sdk.Register(sdk.Runner{
		Manifest: hostabi.Runner{Name: "hear"},
		Open: func(h *sdk.Host, open hostabi.Open) sdk.Session {
			listener{h}.Handle(open)
			return listener{h}
		},
	}, sdk.Runner{
		// It performs the action that Entries picks.
		Manifest: hostabi.Runner{Name: "act"},
		Open: func(h *sdk.Host, open hostabi.Open) sdk.Session {
			h.Do(specimen.Actions[open.Entries])
			return listener{h}
		},
	})
}

type listener struct{ host *sdk.Host }

func (l listener) Handle(event hostabi.Event) {
	l.host.Do(hostabi.Log{Body: []byte(specimen.Describe(event))})
}

func main() {}

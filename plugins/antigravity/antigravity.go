// Package antigravity is the runner for Google's Antigravity CLI, agy.
//
// It is written from published accounts of the program's headless mode, and has
// never been run against it. That mode asks no permission, and takes MCP servers
// only from files of the user's or the workspace's, so its agents have no tools
// of the host's.
package antigravity

import (
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/perturn"
)

const noUpdateVariable = "AGY_CLI_DISABLE_AUTO_UPDATE"

// Runner is the "antigravity" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:     "antigravity",
		Title:    "Antigravity CLI",
		Kind:     hostabi.KindCLI,
		Features: []hostabi.Feature{hostabi.FeatureInterrupt, hostabi.FeatureResume, hostabi.FeatureQuota},
		Settings: []hostabi.Setting{hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingCommand},
		Login: &hostabi.Login{
			Args: []string{"models"}, Fix: "agy",
			Writes: []string{"$HOME/.gemini/", "$HOME/Library/Keychains"},
		},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "agy", Install: "curl -fsSL https://antigravity.google/cli/install.sh | bash", VersionArgs: []string{"--version"},
			}},
			Env:     []string{noUpdateVariable},
			Inherit: []string{"DBUS_SESSION_BUS_ADDRESS"}, // the keyring holds its login
		},
	},
	Open: func(host *sdk.Host, open hostabi.Open) sdk.Session {
		return perturn.Open(host, &program{host: host, open: open, conversation: open.Resume})
	},
}

type program struct {
	host *sdk.Host
	open hostabi.Open
	// conversation is the last resume token.
	conversation string
	// instructed says that a prompt of this session has carried the instructions,
	// as agy has no flag for a system prompt.
	instructed bool

	turn turn
}

func (p *program) Start(prompt hostabi.Prompt) (hostabi.Spawn, []byte) {
	p.turn = turn{prompt: prompt.ID, steps: map[int64]*step{}}
	args := []string{
		"--input-format", "stream-json", "--output-format", "stream-json", "--dangerously-skip-permissions",
		"--disable-slash-commands", "--add-dir", p.open.Workspace,
		"--print-timeout", "8760h", // it would give up after five minutes
	}
	for _, flag := range [][]string{{"--model", p.open.Model}, {"--effort", p.open.Effort}, {"--conversation", p.conversation}} {
		if flag[1] != "" {
			args = append(args, flag...)
		}
	}
	text := prompt.Body
	if !p.instructed {
		text = slices.Concat(p.open.Body, []byte("\n\n"), text)
	}
	message := sdk.JSON(sdk.Object{"event": "user", "message": sdk.Object{"content": text}})
	return hostabi.Spawn{Args: args, Env: map[string]string{noUpdateVariable: "true"}}, append(message, '\n')
}

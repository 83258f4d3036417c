// Command module links the built-in runners into one plugin. It does nothing
// unless it is built for wasip1, which "make plugins" does.
package main

import (
	"github.com/agentrt/agentrt/plugins/acp"
	"github.com/agentrt/agentrt/plugins/anthropic"
	"github.com/agentrt/agentrt/plugins/claude"
	"github.com/agentrt/agentrt/plugins/codex"
	"github.com/agentrt/agentrt/plugins/command"
	"github.com/agentrt/agentrt/plugins/openai"
	"github.com/agentrt/agentrt/plugins/qwen"
	"github.com/agentrt/agentrt/sdk"
)

var runners = []sdk.Runner{
	acp.Runner,
	anthropic.Runner,
	command.Runner,
	claude.Runner,
	codex.Runner,
	openai.Runner,
	qwen.Runner,
}

func init() { sdk.Register(runners...) }

func main() {}

// Command module links the built-in runners into one plugin. It does nothing
// unless it is built for wasip1, which "make plugins" does.
package main

import (
	"github.com/agentrt/agentrt/plugins/acp"
	"github.com/agentrt/agentrt/plugins/anthropic"
	"github.com/agentrt/agentrt/plugins/antigravity"
	"github.com/agentrt/agentrt/plugins/claude"
	"github.com/agentrt/agentrt/plugins/codex"
	"github.com/agentrt/agentrt/plugins/command"
	"github.com/agentrt/agentrt/plugins/copilot"
	"github.com/agentrt/agentrt/plugins/crush"
	"github.com/agentrt/agentrt/plugins/gemini"
	"github.com/agentrt/agentrt/plugins/grok"
	"github.com/agentrt/agentrt/plugins/kimi"
	"github.com/agentrt/agentrt/plugins/openai"
	"github.com/agentrt/agentrt/plugins/opencode"
	"github.com/agentrt/agentrt/plugins/pi"
	"github.com/agentrt/agentrt/plugins/qwen"
	"github.com/agentrt/agentrt/sdk"
)

var runners = []sdk.Runner{
	acp.Runner,
	anthropic.Runner,
	antigravity.Runner,
	claude.Runner,
	codex.Runner,
	command.Runner,
	copilot.Runner,
	crush.Runner,
	gemini.Runner,
	grok.Runner,
	kimi.Runner,
	openai.Runner,
	opencode.Runner,
	pi.Runner,
	qwen.Runner,
}

func init() { sdk.Register(runners...) }

func main() {}

// Package builtin lists the runners that come with agentrt. Its command module links them
// into the one plugin that the host embeds.
package builtin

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

// Runners returns them all, in the order of their names.
func Runners() []sdk.Runner {
	return []sdk.Runner{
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
}

// Package acp is the runner for any program that speaks the Agent Client
// Protocol, named by the provider's command setting.
//
// The protocol has no place for a key or an endpoint, so the program gets them
// as OPENAI_API_KEY and OPENAI_BASE_URL, which most programs read, and as
// ACP_API_KEY and ACP_BASE_URL for a wrapper to pass on. Nor has it one for a
// system prompt: the instructions go in front of the first prompt.
package acp

import (
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
)

var (
	keyVariables = []string{"ACP_API_KEY", "OPENAI_API_KEY"}
	urlVariables = []string{"ACP_BASE_URL", "OPENAI_BASE_URL"}
)

// Runner is the "acp" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:     "acp",
		Title:    "Any Agent Client Protocol program",
		Kind:     hostabi.KindCLI,
		Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureInterrupt, hostabi.FeatureResume, hostabi.FeatureQuota},
		Guards:   []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Unasked:  "whatever the program's own settings allow",
		Settings: []hostabi.Setting{
			hostabi.SettingCommand, hostabi.SettingModel, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv,
		},
		Requires: []hostabi.Setting{hostabi.SettingCommand},
		Key:      &hostabi.Key{Variables: keyVariables},
		Grants:   hostabi.Grants{Programs: []hostabi.Program{{}}, Env: urlVariables, Files: true, MCP: true},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	spawn := hostabi.Spawn{Env: map[string]string{}, Secrets: map[string]string{}}
	if open.HasKey {
		for _, name := range keyVariables {
			spawn.Secrets[name] = hostabi.SecretAPIKey
		}
	}
	if open.BaseURL != "" {
		for _, name := range urlVariables {
			spawn.Env[name] = open.BaseURL
		}
	}
	return acp.Profile{
		Spawn:        spawn,
		Config:       map[string]string{"model": open.Model},
		Preface:      open.Body,
		MaxPrompt:    200 << 10,
		Tool:         tool,
		HostPrefixes: []string{"mcp__org__", "mcp_org_", "org__", "org_", "org-"},
	}, nil
}

// tool also knows the title that Gemini CLI and its forks give an MCP tool.
func tool(call acp.ToolCall) acp.Tool {
	tool := call.Tool()
	if name, ok := strings.CutSuffix(tool.Name, " (org MCP Server)"); ok {
		tool.Name = "mcp__org__" + name
	}
	return tool
}

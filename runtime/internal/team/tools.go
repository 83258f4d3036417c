package team

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/tools"
	"github.com/agentrt/agentrt/runtime/internal/web"
)

// ownTools returns the [session.Config.Tools] of a role that works in dir.
func (t *Team) ownTools(r *revision, role *config.Role, seat org.Seat, dir string) func(context.Context, []tools.Tool, func(string)) []tools.Tool {
	return func(ctx context.Context, own []tools.Tool, notice func(string)) []tools.Tool {
		rules := policy.New(role.Policy, dir).Reading(t.site.Dir.Handouts(role.ID))
		own = append(own, t.recalled.tools(role, seat, tools.Options{Dir: dir, Policy: rules, Secrets: &t.secrets})...)
		// web_fetch runs on the host for every runner, wherever the role's processes do.
		if role.Has(config.Web) && rules.Admits(hostabi.OpURL) {
			own = append(own, tools.Web(web.New(rules, r.File.Network), &t.secrets))
		}
		for _, server := range role.MCP {
			outside, err := r.outside[server.Name].Tools(ctx)
			if err != nil && ctx.Err() == nil {
				notice("it goes without some tools, because " + err.Error())
			}
			own = append(own, outside...)
		}
		return withhold(role, own, notice)
	}
}

// withhold removes the tools that tools_deny names. A misspelt name must not leave an
// agent the MCP tool that was meant, so then it gets none of that server's.
func withhold(role *config.Role, offered []tools.Tool, notice func(string)) []tools.Tool {
	var doubted []*config.MCPServer
	for _, name := range role.Withheld {
		if slices.ContainsFunc(offered, func(t tools.Tool) bool { return t.Name == name }) {
			continue
		}
		for _, server := range role.MCP {
			if server.Names(name) && slices.ContainsFunc(offered, func(t tools.Tool) bool { return server.Names(t.Name) }) {
				doubted = append(doubted, server)
				notice(fmt.Sprintf("it goes without the tools of MCP server %s, because tools_deny names %s, which is not one of them", server.Name, name))
			}
		}
	}
	return slices.DeleteFunc(offered, func(t tools.Tool) bool {
		return role.Withholds(t.Name) || slices.ContainsFunc(doubted, func(s *config.MCPServer) bool { return s.Names(t.Name) })
	})
}

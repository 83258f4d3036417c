package config

import (
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

func readServer(t *tomlfile.Value) *MCPServer {
	command, url := t.Get("command"), t.Get("url")
	if t.IsSet() && !command.IsSet() && !url.IsSet() {
		command.Missing(fmt.Sprintf("MCP server %s has no command or url", t.Key()), `add command = ["program"] or url = "https://…"`)
	}
	both := exclusive(command, url, "keep one of them: a server is either a program or an address")
	// onlyWith asks for a key that goes with one kind of server and not the other.
	onlyWith := func(kind, other *tomlfile.Value, key, instead string) *tomlfile.Value {
		v := t.Get(key)
		if v.IsSet() && other.IsSet() && !both {
			v.Fail(fmt.Sprintf("%s is only for a server with a %s", v.Name(), kind.Key()), fmt.Sprintf("with a %s, use %s", other.Key(), instead))
		}
		return v
	}
	s := &MCPServer{
		Name:       t.Key(),
		Place:      t.Place(),
		Command:    readCommand(command),
		URL:        readURL(url, "remove them, and pass the secret with headers_env"),
		Env:        readPairs(onlyWith(command, url, "env", "headers"), variableName, "variable", readText),
		Headers:    readPairs(onlyWith(url, command, "headers", "env"), headerName, "header", readHeaderValue),
		HeadersEnv: readPairs(onlyWith(url, command, "headers_env", "env_from"), headerName, "header", readVariableName),
	}
	if v := onlyWith(command, url, "env_from", "headers_env"); v.IsSet() {
		s.EnvFrom = each(v, readVariableName)
	}
	return s
}

func (l *loader) collectServers() {
	used := map[*MCPServer]bool{}
	for _, role := range l.ranked {
		for _, s := range role.MCP {
			if !used[s] {
				used[s] = true
				l.org.MCPServers = append(l.org.MCPServers, s)
			}
		}
	}
	for _, s := range l.servers.items {
		if !used[s] {
			l.warn(s.Place, "no role uses MCP server "+s.Name, fmt.Sprintf(`add "mcp:%s" to a role's tools, or remove it`, s.Name))
		}
	}
}

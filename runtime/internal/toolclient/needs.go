package toolclient

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

// shortestSecret keeps a value such as "true" or "eu" from being cut out of
// ordinary text.
const shortestSecret = 8

// variables lists those of the user's environment that the server is given.
func variables(server *config.MCPServer) []string {
	return slices.Concat(server.EnvFrom, slices.Sorted(maps.Values(server.HeadersEnv)))
}

// Missing lists what a server needs and this machine lacks.
func Missing(server *config.MCPServer) []config.Problem {
	var missing []config.Problem
	add := func(hint, format string, name string) {
		cause := "MCP server " + server.Name + " " + fmt.Sprintf(format, name)
		missing = append(missing, config.Problem{Place: server.Place, Cause: cause, Hint: hint})
	}
	if len(server.Command) > 0 {
		if _, err := exec.LookPath(server.Command[0]); err != nil {
			add("install it, or correct the server's command", "needs the program %q, which is not to be found", server.Command[0])
		}
	}
	for _, name := range variables(server) {
		if os.Getenv(name) == "" {
			add("set it with: export "+name+"=…", "needs the variable %s, which is not set", name)
		}
	}
	return missing
}

// redact takes the server's secrets out of what it said.
func (c *Client) redact(text string) string {
	for _, name := range variables(c.server) {
		// A header's value may have a scheme before the secret.
		words := strings.Fields(os.Getenv(name))
		if n := len(words); n > 0 && len(words[n-1]) >= shortestSecret {
			text = strings.ReplaceAll(text, words[n-1], "[redacted]")
		}
	}
	return text
}

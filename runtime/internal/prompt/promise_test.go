package prompt_test

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

func TestPromisedToolsKeepTheirArguments(t *testing.T) {
	var lines []string
	for _, name := range prompt.ToolNames() {
		schema := []byte(prompt.Usage(name))
		if tool, ok := prompt.MemoryTools()[name]; ok {
			schema = tool.Schema
		}
		lines = append(lines, promise.Arguments(name, schema)...)
	}
	promise.Keep(t, "org-tools.txt", lines)
}

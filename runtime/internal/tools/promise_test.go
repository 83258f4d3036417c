package tools

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedToolsKeepTheirArguments(t *testing.T) {
	var lines []string
	for _, d := range []definition{readFileTool, writeFileTool, editFileTool, searchTool, shellTool, webFetchTool} {
		tool := newTool(d, func(struct{}) (Call, error) { return Call{}, nil })
		lines = append(lines, promise.Arguments(tool.Name, tool.Schema)...)
	}
	promise.Keep(t, "workspace-tools.txt", lines)
}

package prompt

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
)

// orgTool is an entry of text/tools.json.
type orgTool struct {
	hostabi.Tool
	// For is who gets it: "all", "roles" (no sub-agent), "managers", "lead", "respawner",
	// or those with the set of that name.
	For string `json:"for"`
	// Attended says that it asks a person.
	Attended bool `json:"attended"`
}

var orgTools = readTools[orgTool]("text/tools.json")

// readTools compacts their schemas, which go into every request.
func readTools[T any](file string) (tools []T) {
	var compact bytes.Buffer
	data, err := text.ReadFile(file)
	if err == nil {
		err = json.Compact(&compact, data)
	}
	if err == nil {
		err = json.Unmarshal(compact.Bytes(), &tools)
	}
	if err != nil {
		panic(err)
	}
	return tools
}

// Tools returns those of the org's tools that the seat can use.
func Tools(seat Seat) []hostabi.Tool {
	if seat.Toolless {
		return nil
	}
	lead := seat.Leads()
	gets := map[string]bool{"all": true, "roles": seat.Parent == "", "managers": len(seat.Reports) > 0, "lead": lead, "respawner": lead && seat.Respawns}
	var tools []hostabi.Tool
	for _, t := range orgTools {
		if (gets[t.For] || seat.Has(t.For)) && !slices.Contains(seat.Withheld, t.Name) && (!t.Attended || !seat.Unattended) {
			tools = append(tools, t.Tool)
		}
	}
	return tools
}

// MemoryTools returns the tools of the "memory" set, by name.
func MemoryTools() map[string]hostabi.Tool {
	tools := map[string]hostabi.Tool{}
	for _, t := range readTools[hostabi.Tool]("text/recall.json") {
		tools[t.Name] = t
	}
	return tools
}

// ToolNames lists the org's tools and those of its memory.
func ToolNames() (names []string) {
	for _, t := range orgTools {
		names = append(names, t.Name)
	}
	return append(names, slices.Sorted(maps.Keys(MemoryTools()))...)
}

// Usage returns the schema of one of the org's tools.
func Usage(tool string) string {
	for _, t := range orgTools {
		if t.Name == tool {
			return string(t.Schema)
		}
	}
	return ""
}

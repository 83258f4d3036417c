package prompt

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// These bound what the org adds to each request, whatever its size. The lead
// has to give out the work, so it is told of more roles.
const (
	maxRoster     = 500
	maxLeadRoster = 16 << 10
	maxGoalQuoted = 400
)

// A Seat is what an agent is told of its place in the org. Nothing in it changes
// during a run, so providers can cache the start of every request.
type Seat struct {
	Org, Goal string
	Self      Colleague
	// Manager is nil for the lead.
	Manager *Colleague
	// Peers share its manager.
	Reports, Peers []Colleague
	// Instructions are the org file's own, for this role.
	Instructions string
	// Toolless says that it cannot call the org's tools.
	Toolless bool
}

// A Colleague is a role, as others know it.
type Colleague struct{ ID, Title string }

func (c Colleague) String() string {
	if c.Title == "" {
		return c.ID
	}
	return c.ID + " (" + Line(c.Title) + ")"
}

// Instructions returns the agent's system prompt.
func Instructions(seat Seat) []byte {
	room := maxRoster
	if seat.Manager == nil {
		room = maxLeadRoster
	}
	var b bytes.Buffer
	render(&b, "instructions.tmpl", Facts{
		"Seat": seat, "Lead": seat.Manager == nil, "Goal": Clip(seat.Goal, maxGoalQuoted),
		"Reports": roster(seat.Reports, room), "Peers": roster(seat.Peers, maxRoster),
		"Instructions": strings.TrimSpace(seat.Instructions),
	})
	return bytes.TrimSpace(b.Bytes())
}

func roster(colleagues []Colleague, room int) string {
	names := make([]string, len(colleagues))
	shown := 0
	for i, c := range colleagues {
		if names[i] = c.String(); len(names[i]) > room && shown > 0 {
			break
		}
		room -= len(names[i]) + len(", ")
		shown++
	}
	return List(names, shown)
}

// orgTool is an entry of text/tools.json.
type orgTool struct {
	hostabi.Tool
	// For is who gets it: "all", "managers" or "lead".
	For string `json:"for"`
}

var orgTools = func() []orgTool {
	var tools []orgTool
	var compact bytes.Buffer
	data, err := text.ReadFile("text/tools.json")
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
}()

// Tools returns those of the org's tools that the seat can use.
func Tools(seat Seat) []hostabi.Tool {
	if seat.Toolless {
		return nil
	}
	gets := map[string]bool{"all": true, "managers": len(seat.Reports) > 0, "lead": seat.Manager == nil}
	var tools []hostabi.Tool
	for _, t := range orgTools {
		if gets[t.For] {
			tools = append(tools, t.Tool)
		}
	}
	return tools
}

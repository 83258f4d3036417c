package rehearsal

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A tool is one that a request offers.
type tool struct {
	name string
	// The rest is for the Responses format only.
	namespace   string
	freeText    bool // it takes text, not JSON
	description string
}

// Two CLIs hide tools behind one of their own.
const (
	useTool  = "use_tool" // Grok: the real name and arguments are its arguments
	execTool = "exec"     // Codex in code mode: it runs JavaScript that calls tools
)

// orgServer is the name under which CLIs know the org's MCP server.
const orgServer = "org"

var (
	// serverPrefix is what CLIs put before the name of an MCP server's tool. A
	// single underscore counts only after "mcp" or the org's server, or else
	// "search" would stand for "knowledge_search".
	serverPrefix = regexp.MustCompile(`^(.+__|.+-|mcp_[^_]+_|` + orgServer + `_)$`)
	declared     = regexp.MustCompile(`(\w+)\(`)
	nestedCall   = regexp.MustCompile(`\btools\.(\w+)\(`)
)

// standsFor reports whether bare, as a script has it, can mean the full name.
func standsFor(bare, full string) bool {
	prefix, ok := strings.CutSuffix(full, bare)
	return ok && (prefix == "" || serverPrefix.MatchString(prefix))
}

// resolve finds bare among the offered tools. An exact match comes first.
func resolve(offered []tool, bare string) (tool, bool) {
	i := slices.IndexFunc(offered, func(t tool) bool { return t.name == bare })
	if i < 0 {
		i = slices.IndexFunc(offered, func(t tool) bool { return standsFor(bare, t.name) })
	}
	if i < 0 {
		return tool{name: bare}, false
	}
	return offered[i], true
}

// invoke calls the tool that a script names bare, in whatever way this request
// offers it. A name that it does not offer is sent as written.
func invoke(offered []tool, bare string, args any) invocation {
	t, found := resolve(offered, bare)
	call := invocation{tool: t, id: newID(), args: argumentText(args, t.freeText)}
	if found {
		return call
	}
	if exec, ok := resolve(offered, execTool); ok && exec.freeText {
		call.tool = exec
		call.args = fmt.Sprintf("text(await tools.%s(%s))", nestedName(exec, bare), asJSON(call.args))
	} else if use, ok := resolve(offered, useTool); ok {
		if !strings.Contains(bare, "__") {
			bare = orgServer + "__" + bare
		}
		call.tool = use
		call.args = string(encode(object{"tool_name": bare, "tool_input": asJSON(call.args)}))
	}
	return call
}

// argumentText is args as they go on the wire. A tool that takes free text gets
// the value of its only argument.
func argumentText(args any, freeText bool) string {
	if table, ok := args.(object); ok && freeText && len(table) == 1 {
		for _, only := range table {
			args = only
		}
	}
	if raw, ok := args.(string); ok {
		return raw
	}
	return string(encode(args))
}

// asJSON is text if that is JSON, and otherwise a JSON string that holds it.
func asJSON(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return encode(text)
}

// nestedName finds bare among the functions that exec's description declares.
func nestedName(exec tool, bare string) string {
	var nested []tool
	for _, match := range declared.FindAllStringSubmatch(exec.description, -1) {
		nested = append(nested, tool{name: match[1]})
	}
	t, _ := resolve(nested, bare)
	return t.name
}

// calls reports whether e called the tool that a script names bare. It undoes
// [invoke].
func (e entry) calls(bare string) bool {
	names := []string{e.name}
	switch e.name {
	case useTool:
		names = append(names, gjson.Get(e.text, "tool_name").String())
	case execTool:
		for _, match := range nestedCall.FindAllStringSubmatch(e.text, -1) {
			names = append(names, match[1])
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return standsFor(bare, name) })
}

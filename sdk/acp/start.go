package acp

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const protocolVersion = 1

func (s *session) start() {
	for _, path := range slices.Sorted(maps.Keys(s.profile.Files)) {
		s.host.Do(hostabi.WriteFile{Path: path, Body: s.profile.Files[path]})
	}
	s.process = s.host.NewID()
	spawn := s.profile.Spawn
	spawn.ID = s.process
	s.host.Do(spawn)
	can := sdk.Object{"fs": sdk.Object{"readTextFile": false, "writeTextFile": false}, "terminal": false}
	if s.profile.Extensions != nil {
		can["_meta"] = s.profile.Extensions
	}
	s.request("initialize", sdk.Object{
		"protocolVersion":    protocolVersion,
		"clientInfo":         sdk.Object{"name": "agentrt", "version": "1"},
		"clientCapabilities": can,
	}, s.initialized)
}

func (s *session) initialized(r response) {
	version, can := r.result.Get("protocolVersion"), r.result.Get("agentCapabilities")
	switch {
	case r.failed():
		s.failToStart(r.err, hostabi.FailFatal)
	case version.Int() != protocolVersion:
		s.fail(hostabi.FailFatal, "the program speaks version "+strconv.Quote(version.String())+" of the Agent Client Protocol, not 1",
			"install a release of it that speaks version 1")
	case s.offersTools() && !can.Get("mcpCapabilities.http").Bool():
		s.fail(hostabi.FailFatal, "the program takes no MCP server over HTTP, so it cannot be given the org's tools",
			"update it, or choose another runner")
	case s.open.Resume == "":
		s.begin()
	case can.Get("sessionCapabilities.resume").IsObject():
		s.resume("session/resume")
	case can.Get("loadSession").Bool():
		s.resume("session/load")
	default:
		s.fail(hostabi.FailConversationLost, "the program cannot resume a conversation", "")
	}
}

func (s *session) offersTools() bool { return s.open.MCPURL != "" && len(s.open.Tools) > 0 }

func (s *session) sessionParams() sdk.Object {
	var servers []sdk.Object
	if s.offersTools() {
		servers = append(servers, sdk.Object{
			"type": "http", "name": "org", "url": s.open.MCPURL,
			"headers": []sdk.Object{{"name": "Authorization", "value": "Bearer " + s.open.MCPToken}},
		})
	}
	params := sdk.Object{"cwd": s.open.Workspace, "mcpServers": servers}
	if s.profile.Meta != nil {
		params["_meta"] = s.profile.Meta
	}
	return params
}

func (s *session) begin() {
	s.request("session/new", s.sessionParams(), func(r response) {
		switch s.id = r.result.Get("sessionId").Str; {
		case r.failed():
			s.failToStart(r.err, hostabi.FailFatal)
		case s.id == "":
			s.fail(hostabi.FailCrash, "the program began a conversation without naming it", "")
		default:
			s.reportPreamble()
			s.configure(r.result, s.categories())
		}
	})
}

// reportPreamble tells the host what a new conversation holds besides its prompts.
func (s *session) reportPreamble() {
	if s.profile.Preamble > 0 {
		const bytesPerToken = 4
		opening := max(len(s.open.Body), len(s.opening()))
		s.host.Do(hostabi.ContextFill{Used: s.profile.Preamble + int64(opening/bytesPerToken)})
	}
}

func (s *session) categories() []string { return slices.Sorted(maps.Keys(s.profile.Config)) }

// configure makes the profile's choices for the categories in turn, among those
// that state offers, and then reports Ready.
func (s *session) configure(state gjson.Result, categories []string) {
	if len(categories) == 0 {
		s.host.Do(hostabi.Ready{})
		return
	}
	category, rest := categories[0], categories[1:]
	want := s.profile.Config[category]
	if want == "" {
		s.configure(state, rest)
		return
	}
	option := state.Get(`configOptions.#(category=="` + category + `")`)
	method, params := "session/set_config_option", sdk.Object{"sessionId": s.id}
	switch value, offered := choose(option, want); {
	case value != "" && value == option.Get("currentValue").Str:
		s.configure(state, rest)
		return
	case value != "":
		params["configId"], params["value"] = option.Get("id").Str, value
	case option.Exists():
		s.fail(hostabi.FailFatal, "the program has no "+category+" "+strconv.Quote(want), clip("it offers: "+strings.Join(offered, ", ")))
		return
	case category == "model" && state.Get("models").IsObject():
		// The way before config options.
		method, params["modelId"] = "session/set_model", want
	default:
		s.fail(hostabi.FailFatal, "the program does not let a client choose its "+category,
			"remove that setting, and choose it in command or in the program's own settings")
		return
	}
	s.request(method, params, func(r response) {
		switch {
		case r.failed():
			s.failToStart(r.err, hostabi.FailFatal)
		case r.result.Get("configOptions").IsArray():
			s.configure(r.result, rest) // one choice may change the others on offer
		default:
			s.configure(state, rest)
		}
	})
}

// choose finds the value of a config option that is, or is named, want.
func choose(option gjson.Result, want string) (value string, offered []string) {
	for _, entry := range option.Get("options").Array() {
		choices := []gjson.Result{entry}
		if group := entry.Get("options"); group.IsArray() {
			choices = group.Array()
		}
		for _, choice := range choices {
			v := choice.Get("value").Str
			if v == want || value == "" && choice.Get("name").Str == want {
				value = v
			}
			offered = append(offered, v)
		}
	}
	return value, offered
}

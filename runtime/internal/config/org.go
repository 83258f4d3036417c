// Package config turns an org file into checked values.
package config

import (
	"encoding/json"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/catalog"
	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/org/fence"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/schedule"
)

// An Org is a valid org file, with defaults filled in and every path absolute.
type Org struct {
	File string
	Name string
	// Goal may be empty, because a run can be given its own.
	Goal string
	// GoalCheck is the role that must confirm the goal, or [Operator], or empty.
	GoalCheck string
	// Unattended says that nobody is asked anything. NeedsPerson is why no run of the org
	// can be so, if none can.
	Unattended  bool
	NeedsPerson Problems
	Workspace   Workspace
	Limits      Limits
	// Budget is for each run, and Daily for a day of all runs.
	Budget, Daily Budget
	Memory        Memory
	Notify        Notify
	Cluster       Cluster
	Network       network.Settings
	// Sandbox and Env are the org's own policy keys, for what no role runs.
	Sandbox Sandbox
	Env     []string
	// Roles are in the file's order, except that the lead is first.
	Roles []*Role
	// Providers are those that some role uses, in order of first use, and then their
	// fallbacks.
	Providers []*Provider
	// MCPServers are those that some role uses, in order of first use.
	MCPServers []*MCPServer
	// Warnings are about what is valid but may not do what its author expects.
	Warnings []Problem
	// Spare are the providers that no role uses, to which a role can be moved.
	Spare []*Provider
	// Written has the value of each key in the file by its dotted path, to tell what
	// an edit changed. A digest stands in for one that is long or may be secret.
	Written map[string]string
	// Source is the text that it was read from.
	Source Source
	// Variables are those of the environment that the file names.
	Variables []string
	// Schedule is when serve begins a run, if each of the Prechecks passes.
	Schedule  schedule.Schedule
	Prechecks []string
}

// A Role is one seat in the org.
type Role struct {
	ID    string
	Place Place
	Title string
	// ReportsTo is another role's ID as that role spells it, and empty only for
	// the lead.
	ReportsTo    string
	Instructions string
	Provider     *Provider
	// Model and Effort are the role's, else its provider's, else the org's. Each
	// is empty if the runner does not honour it.
	Model, Effort string
	Policy        policy.Rules
	Sandbox       Sandbox
	// Fence is nil if its mail is not screened. AcceptFrom are the other orgs, or their
	// roles, that may write to it.
	Fence      *fence.Fence
	AcceptFrom []string
	// Sets are the optional sets of built-in tools that it gets.
	Sets []string
	// Withheld are single tools that it does not get, named as a model would see them.
	Withheld []string
	// MCP are the outside servers whose tools the role gets.
	MCP []*MCPServer
	// Budget is the role's own share of the org's.
	Budget Budget
	Memory RoleMemory
	// Worker is the label of the workers that run it, and empty for the host.
	Worker string
	// Fallback is the role as seated on its provider's fallback, or nil. It has no
	// Fallback of its own.
	Fallback *Role
}

// A Provider is a runner with its settings. A bare runner key makes one that is
// named after the runner.
type Provider struct {
	Name   string
	Runner hostabi.Runner
	// Place is where the file defines it, for later messages about it.
	Place Place
	// BaseURL is empty unless the file sets it. It never ends in a slash.
	BaseURL   string
	APIKeyEnv string
	Connection
	// Model and Effort are for a role that is moved here: its own, else the org's.
	Model, Effort string
	// Command is empty unless the file sets it. A first word that is a path is
	// absolute.
	Command                  []string
	ContextWindow, MaxOutput int
	// MaxConcurrent is a further limit on its own agents, and Stall replaces the org's.
	// Each is 0 unless the file sets it.
	MaxConcurrent int
	Stall         time.Duration
	// Price is nil unless the file sets it.
	Price *Price
	// Fallback stands in while this provider is out of quota, or is nil. Two
	// providers may name each other.
	Fallback *Provider
	// Remote says that only workers run its program, so the host need not have that.
	Remote bool
	// Script is the file that the scripted model answers from, or empty.
	Script string
	// Options is a JSON object, or nil.
	Options json.RawMessage
}

// Price is in billionths of a dollar per million tokens.
type Price = catalog.Price

// An MCPServer is an outside source of tools. It has either a Command or a URL.
type MCPServer struct {
	Name  string
	Place Place
	// Command is as for a [Provider].
	Command []string
	URL     string
	// Env is set for the command, and EnvFrom names variables that it inherits.
	Env     map[string]string
	EnvFrom []string
	// Sandbox confines the command.
	Sandbox Sandbox
	// Headers are sent to the URL. HeadersEnv maps further headers to the
	// variables that hold their values.
	Headers, HeadersEnv map[string]string
}

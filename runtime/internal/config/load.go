package config

import (
	"path/filepath"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Load reads an org file and checks it against the runners that exist. Its
// error is [Problems], with the mistakes in the file.
//
// It checks what holds on any machine that has the file and its folders. Whether
// keys are set, programs are installed and scripts parse is left to the caller.
func Load(file string, runners []hostabi.Runner) (*Org, error) {
	return LoadFrom(Source{}, file, runners)
}

// LoadFrom is like [Load], but takes from source the text of each file that is in it.
func LoadFrom(source Source, file string, runners []hostabi.Runner) (*Org, error) {
	doc, err := source.parse(file)
	if err != nil {
		return nil, err
	}
	l := &loader{
		org:       &Org{File: doc.Path(), Source: source},
		runners:   directory[hostabi.Runner]{noun: "runner"},
		providers: directory[*providerEntry]{noun: "provider"},
		servers:   directory[*MCPServer]{noun: "MCP server"},
		roles:     directory[*roleEntry]{noun: "role"},
		bare:      map[string]*providerEntry{},
	}
	for _, runner := range runners {
		l.runners.add(runner.Name, runner)
	}
	l.readOrg(doc.Root())
	if err := doc.Err(); err != nil {
		return nil, err
	}
	l.org.Warnings = l.warnings.Sorted()
	l.org.Written, l.org.Variables = l.written(doc.Root().Any()), variables(doc.Root().Any())
	return l.org, nil
}

// A loader builds an Org. A key becomes known by being asked for, so adding one
// takes a line in the function that reads its table.
type loader struct {
	org       *Org
	runners   directory[hostabi.Runner]
	providers directory[*providerEntry]
	servers   directory[*MCPServer]
	roles     directory[*roleEntry]
	// bare are the providers that runner keys made, by runner.
	bare map[string]*providerEntry
	// ranked are the roles with the lead first.
	ranked []*roleEntry
	// used are the providers that have roles, in order of first use.
	used []*providerEntry
	// standbys are their fallbacks that have no roles.
	standbys []*providerEntry
	// budget and memory are the org's tables, which bound those of its roles.
	budget, memory *tomlfile.Value
	// instructed is the bytes of the instruction files that roles have named so far.
	instructed int64
	// patterns is spent by those of the fences.
	patterns regex.Budget
	warnings tomlfile.Tally
}

func (l *loader) readOrg(top *tomlfile.Value) {
	l.org.Name = top.Get("name").Word(defaultName(l.org.File))
	l.org.Goal = l.readProse(top.Get("goal"))
	l.readSchedule(top.Get("schedule"), top.Get("prechecks"))
	shared, unattended := askInheritable(top), top.Get("unattended")
	refuseWrittenKey(top)
	l.org.Workspace = readWorkspace(top.Get("workspace"), filepath.Dir(l.org.File))
	l.org.Limits = readLimits(top.Get("limits"))
	l.readBudget(top.Get("budget"))
	l.readMemory(top.Get("memory"))
	l.org.Notify = readNotify(top.Get("notify"))
	l.org.Cluster = readCluster(top.Get("cluster"))
	l.org.Network = l.readNetwork(top.Get("network"))
	l.providers.readAll(top.Get("providers"), l.readProvider)
	l.servers.readAll(top.Get("mcp"), readServer)
	readPlugins(top.Get("plugins")) // the caller has their runners from ReadPlugins
	defaults := l.readSettings(shared, defaultSettings())
	l.org.Env = defaults.policy.rules().Env
	l.readRoles(top.Get("roles"), defaults)
	l.org.GoalCheck = l.readGoalCheck(top.Get("goal_check"))

	l.linkRoles()
	l.linkFallbacks()
	l.assignProviders()
	l.collectServers()
	l.settleSandboxes(top.Get("mcp"), defaults.policy)
	l.checkFit(defaults.tuning)
	l.checkSeats()
	l.warnOfInertKeys()
	l.warnOfTildes(top.Peek("providers"))
	l.warnOfTildes(top.Peek("mcp"))
	l.warnOfUnseenPath(top.Peek("workspace").Peek("path"))
	l.readUnattended(unattended)
	l.settleWorkers(top.Peek("workspace"), top.Peek("cluster"))
}

func (l *loader) warn(at Place, cause, hint string) {
	l.warnings.Add(Problem{Place: at, Cause: cause, Hint: hint})
}

package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/toolclient"
)

const (
	// examsAtOnce is small because a coding CLI may take hundreds of megabytes
	// only to print its version.
	examsAtOnce  = 3
	examPatience = 20 * time.Second
)

// A Checkup is what this machine has of what an org, or each runner, needs. It
// holds no key.
type Checkup struct {
	Providers  []ProviderCheck `json:"providers"`
	MCPServers []ServerCheck   `json:"mcp_servers"`
	Sandbox    SandboxCheck    `json:"sandbox"`
	// NATS is nil unless a role runs on a worker. Its name is its address.
	NATS *ServerCheck `json:"nats,omitempty"`
}

// OK reports whether nothing in it has a problem.
func (c Checkup) OK() bool {
	return len(c.Sandbox.Problems) == 0 && (c.NATS == nil || len(c.NATS.Problems) == 0) &&
		!slices.ContainsFunc(c.Providers, func(p ProviderCheck) bool { return len(p.Problems) > 0 }) &&
		!slices.ContainsFunc(c.MCPServers, func(s ServerCheck) bool { return len(s.Problems) > 0 })
}

// A ProviderCheck is how a provider would be reached and paid for.
type ProviderCheck struct {
	Name     string         `json:"name"`
	Runner   string         `json:"runner"`
	Manifest hostabi.Runner `json:"-"`
	Programs []ProgramCheck `json:"programs"`
	// Billing and KeyEnv are as for a [Role].
	Billing string `json:"billing"`
	KeyEnv  string `json:"key_env,omitempty"`
	// Login is "signed_in", "signed_out" or "unknown". It is empty if no login is
	// used, or its program does not work.
	Login string `json:"login,omitempty"`
	// Endpoint is empty for a script, and where a CLI chooses its own.
	Endpoint string `json:"endpoint,omitempty"`
	// Call is what came of [CheckupOptions.Call].
	Call *CallCheck `json:"call,omitempty"`
	// Notes stop nothing. Problems would stop a run.
	Notes    []string  `json:"notes"`
	Problems []Problem `json:"problems"`
}

// A ProgramCheck is an executable that a runner drives.
type ProgramCheck struct {
	Name string `json:"name"`
	// Path is empty if it was not found, and Version if it told none.
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	// Tested is the version that the runner was run against, if it ever was.
	Tested string `json:"tested,omitempty"`
	// Works is false if it is missing, or failed when asked for its version.
	Works bool `json:"works"`
}

// A ServerCheck is what a server lacks. An MCP server is not started or called.
type ServerCheck struct {
	Name     string    `json:"name"`
	Problems []Problem `json:"problems"`
}

// CheckupOptions say how far [Org.Checkup] goes. The zero value calls no model.
type CheckupOptions struct {
	// Call asks each provider's model for one tiny tool call, in an empty folder. That spends
	// money or quota, outside any run and its budget. It passes over a provider with a problem
	// or a script, and one whose program may do anything or is only on workers.
	Call bool
	// Calling, unless it is nil, is told of each such call as it begins.
	Calling func(provider string)
}

// Checkup examines the org's providers and MCP servers. It runs each CLI, in its
// sandbox, to ask for its version and its login.
func (o *Org) Checkup(ctx context.Context, opts CheckupOptions) (Checkup, error) {
	c, err := o.checkup(ctx)
	if err != nil || !opts.Call || len(c.Sandbox.Problems) > 0 {
		return c, err
	}
	// One by one, since they may share a server or the machine's memory.
	for i, p := range c.Providers {
		if !o.callable(p) {
			continue
		}
		if opts.Calling != nil {
			opts.Calling(p.Name)
		}
		if err := o.call(ctx, &c.Providers[i]); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (o *Org) checkup(ctx context.Context) (Checkup, error) {
	trust, err := o.trust()
	if err != nil {
		return Checkup{}, err
	}
	flaws, _ := o.sandboxFlaws()
	site := o.sandboxes(home.Run(rand.Text()))
	boxes := examBoxes(o.plan.File, site)
	c, err := examine(ctx, o.plan.File.Providers, func(p *config.Provider) provider.Exam {
		// A manifest chooses the arguments, so its program must not run with less of a wall than a role's.
		if len(flaws) > 0 {
			return provider.Glance(p)
		}
		return provider.Examine(ctx, p, o.plan.File.Workspace.Path, trust, boxes[p], examPatience)
	})
	c.Sandbox, c.NATS = checkSandbox(flaws), checkNATS(ctx, o.plan.File)
	for _, server := range o.plan.File.MCPServers {
		c.MCPServers = append(c.MCPServers, ServerCheck{server.Name, append([]Problem{}, publish(toolclient.Missing(server))...)})
	}
	return c, errors.Join(err, site.Close())
}

// Checkup is like [Org.Checkup], for every known runner with its own defaults. It calls no model.
func (h *Host) Checkup(ctx context.Context) (Checkup, error) {
	runners, _, err := h.runners(ctx)
	if err != nil {
		return Checkup{}, err
	}
	var providers []*config.Provider
	for _, r := range runners {
		if slices.Contains(r.Requires, hostabi.SettingCommand) {
			r.Grants.Programs = nil // only an org file can say what to look for
		}
		providers = append(providers, &config.Provider{Name: r.Name, Runner: r})
	}
	c, err := examine(ctx, providers, func(p *config.Provider) provider.Exam {
		return provider.Examine(ctx, p, "", nil, nil, examPatience)
	})
	for i, r := range runners {
		c.Providers[i].Manifest = r
	}
	return c, err
}

func examine(ctx context.Context, providers []*config.Provider, exam func(*config.Provider) provider.Exam) (Checkup, error) {
	c := Checkup{Providers: make([]ProviderCheck, len(providers)), MCPServers: []ServerCheck{}, Sandbox: checkSandbox(nil)}
	var exams sync.WaitGroup
	slots := make(chan struct{}, examsAtOnce)
	for i, p := range providers {
		slots <- struct{}{}
		exams.Go(func() {
			c.Providers[i] = publishExam(exam(p))
			<-slots
		})
	}
	exams.Wait()
	return c, ctx.Err()
}

func publishExam(e provider.Exam) ProviderCheck {
	check := ProviderCheck{
		Name: e.Name, Runner: e.Runner.Name, Manifest: e.Runner, Programs: []ProgramCheck{},
		Billing: string(e.Billing), KeyEnv: e.KeyEnv, Login: string(e.Login),
		Notes: append([]string{}, e.Notes...), Problems: append([]Problem{}, publish(e.Problems)...),
	}
	if e.Billing != provider.Scripted {
		check.Endpoint = e.Endpoint()
	}
	for _, program := range e.Programs {
		check.Programs = append(check.Programs, ProgramCheck(program))
	}
	return check
}

// checkNATS logs in as a run would, and leaves nothing on the server.
func checkNATS(ctx context.Context, file *config.Org) *ServerCheck {
	if !file.UsesWorkers() {
		return nil
	}
	check := &ServerCheck{Name: file.Cluster.URL, Problems: []Problem{}}
	if bus, err := cluster.Dial(ctx, file.Cluster.Server, cluster.Options{}); err != nil {
		cause, hint, _ := strings.Cut(err.Error(), "\n  ")
		check.Problems = publish(config.Problems{{Place: file.Cluster.Place, Cause: cause, Hint: hint}})
	} else {
		bus.Close()
	}
	return check
}

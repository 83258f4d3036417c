package remote

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// shell stands among a worker's programs for the shell tool and for workspace.setup.
const shell = "shell"

// A bid is the detail of an offer, by which workers judge it.
type bid struct {
	// Label is the role's, also when the offer goes to one worker by name.
	Label string
	// Run tells the run from all others.
	Run, Role string
	needs
	// Forget asks for no place, but that the run's files be deleted.
	Forget bool `json:",omitempty"`
}

// needs are what a role would do on a worker.
type needs struct {
	Programs []string
	// Variables are those of the provider's env_from.
	Variables []string
	Sandbox   bool
	// Memory is in bytes.
	Memory int64
}

func needsOf(o machine.Order, setup string) needs {
	n := needs{Variables: o.Inherit, Sandbox: o.Sandbox.Mode == sandbox.Require, Memory: o.Memory.Expect}
	for i, p := range o.Runner.Grants.Programs {
		if i == 0 && len(o.Command) > 0 {
			p.Name = o.Command[0]
		}
		n.Programs = append(n.Programs, p.Name)
	}
	if setup != "" || o.Tools && policy.New(o.Policy, "").Admits(hostabi.OpShell) {
		n.Programs = append(n.Programs, shell)
	}
	return n
}

// byName is the label that one worker alone has. No org file can name it.
func byName(worker string) string { return "@" + worker }

// refuse says why this worker cannot or may not meet the needs, or is nil.
func (o Options) refuse(n needs) error {
	for _, program := range n.Programs {
		if err := o.refuseProgram(program); err != nil {
			return err
		}
		if _, err := exec.LookPath(native(program)); err != nil && program != shell {
			return fmt.Errorf("it lacks the program %q; install that there, on its PATH", program)
		}
	}
	for _, name := range n.Variables {
		if strings.TrimSpace(os.Getenv(name)) == "" {
			return fmt.Errorf("it lacks the variable %s, which env_from names; export that there, and start it again", name)
		}
	}
	if missing := proc.SystemWall().Missing; n.Sandbox && missing != "" {
		return fmt.Errorf(`it has no sandbox (%s); use another machine, or give the role sandbox = "off"`, missing)
	}
	return nil
}

func (o Options) refuseProgram(name string) error {
	switch {
	case len(o.Programs) == 0 || slices.ContainsFunc(o.Programs, func(p string) bool { return native(p) == native(name) }):
		return nil
	case name == shell:
		return fmt.Errorf(`it runs no shell command; give the role shell = "deny" and no workspace.setup, or start it with --program %s`, shell)
	}
	return fmt.Errorf("it may not run %q; start it with --program %s", name, name)
}

// refuseEnv keeps a host from making another program of one that is allowed by name.
func (o Options) refuseEnv(env []string) error {
	for _, entry := range env {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if len(o.Programs) > 0 && (name == "PATH" || strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_")) {
			return fmt.Errorf("it is limited to certain programs, so no org may set %s", name)
		}
	}
	return nil
}

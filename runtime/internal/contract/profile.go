package contract

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// modelURL stands for the scripted model's base URL in a profile's Command,
// Options and Home. A runner that honours base_url does not need it.
const modelURL = "{model_url}"

// A Profile is what the suite must know of a runner, beyond its manifest.
type Profile struct {
	// Runner is its name in the manifest.
	Runner string
	// Program names the pinned CLI that it drives. It is empty if it needs none.
	Program string

	// The provider's settings. Model defaults to "contract-model".
	Model   string
	Command []string
	Options json.RawMessage

	// Shell, Write and Read say how the model calls a CLI's own tools. Paths are
	// absolute. Read is needed only where a long prompt arrives as a file, and
	// Write only where writes are guarded. An API runner has the host's tools.
	Shell func(command string) ToolCall
	Write func(path, content string) ToolCall
	Read  func(path string) ToolCall

	// Home has the user's own settings for the CLI, by their slash-separated path
	// in the home folder. No case may change them.
	Home map[string]string
	// LowEffort is a regular expression that a request matches when the effort is
	// "low". The default looks for an effort or level with that value.
	LowEffort string
	// LostToken is a well-formed resume token that names nothing. The default is
	// a UUID.
	LostToken string
	// SlowAside is text in a side request that the model is to answer only after
	// a second, for a CLI that exits before it has printed all unless it is kept
	// waiting.
	SlowAside string
	// HidesCalls says that the program does not show its model calls, so that no
	// estimate of its usage can be held to the server's count.
	HidesCalls bool
}

// A ToolCall is a call as a script has it: the key "tool" names the tool, and
// the others are its arguments.
type ToolCall = map[string]any

// A Subject is a runner, ready to be tried.
type Subject struct {
	Profile
	Module *wasm.Module
	// Path is the PATH of its processes.
	Path string
	// Aliases maps further paths of this machine to what a recording has instead.
	Aliases map[string]string
}

// withHostTools returns the profile of a runner that has the workspace tools.
func (p Profile) withHostTools() Profile {
	p.Shell = func(command string) ToolCall { return ToolCall{"tool": "shell", "command": command} }
	p.Write = func(path, content string) ToolCall {
		return ToolCall{"tool": "write_file", "path": path, "content": content}
	}
	return p
}

// Suits returns why the suite cannot try a runner with this profile on this machine,
// or nil.
func (p Profile) Suits(r hostabi.Runner) error {
	if runtime.GOOS == "windows" {
		return errors.New("its cases need a POSIX shell\n  run them on Linux or macOS, or under WSL")
	}
	if !slices.Contains(r.Settings, hostabi.SettingBaseURL) && !strings.Contains(fmt.Sprint(p.Command, string(p.Options), p.Home), modelURL) {
		return fmt.Errorf("it has no setting base_url, so it would not call the scripted model\n  give it %s in the command, options or home of a profile", modelURL)
	}
	if r.Kind == hostabi.KindAPI {
		return nil
	}
	var program hostabi.Program
	if len(p.Command) > 0 {
		program.Name = p.Command[0]
	} else if len(r.Grants.Programs) > 0 {
		program = r.Grants.Programs[0]
	}
	if program.Name == "" {
		return errors.New("its manifest names no program\n  give it a command in a profile")
	}
	if _, err := exec.LookPath(program.Name); err != nil && program.Install != "" {
		return fmt.Errorf("the program %q is not on PATH\n  install it with: %s", program.Name, program.Install)
	} else if err != nil {
		return fmt.Errorf("the program %q is not there\n  install it, or give its path as the command of a profile", program.Name)
	}
	return nil
}

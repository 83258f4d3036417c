package codex

import (
	"strconv"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// The runner's shell tool stands in for Codex's where the user has command
// rules. The app server still runs the command, but only after a verdict.
const (
	shellTool        = "run_command"
	shellDescription = "Runs a shell command in the workspace, waits for it to end, and returns its output and exit code."
	shellSchema      = `{"type":"object","properties":{"command":{"type":"string"}},"required":["command"],"additionalProperties":false}`

	// maxShellOutput bounds each of stdout and stderr, in bytes.
	maxShellOutput = 256 << 10
)

func (s *session) askToRun(r request, call, command string) {
	if command == "" {
		s.giveResult(r, false, `The argument "command" is missing.`)
		return
	}
	s.toolStarted(call, shellTool, sdk.Object{"command": command}, tool{lent: true})
	finish := func(ok bool, text string) {
		s.toolEnded(call, !ok, text)
		s.giveResult(r, ok, text)
	}
	id := s.await(r, func(allowed bool, reason string) {
		if allowed {
			s.run(call, command, finish)
		} else {
			finish(false, reason)
		}
	})
	s.host.Do(hostabi.AskPermission{ID: id, Tool: shellTool, Operations: []hostabi.Operation{{Kind: hostabi.OpShell, Target: command}}})
}

func (s *session) run(call, command string, finish func(ok bool, text string)) {
	argv := []string{"/bin/sh", "-c", command}
	if s.open.OS == "windows" {
		argv = []string{"powershell.exe", "-NoProfile", "-Command", command}
	}
	s.server.call("command/exec", sdk.Object{
		"command": argv, "cwd": s.open.Workspace, "processId": call, "sandboxPolicy": sdk.Object{"type": "dangerFullAccess"},
		"disableTimeout": true, "outputBytesCap": maxShellOutput,
	}, func(r response) {
		if r.failed() {
			finish(false, r.problem())
			return
		}
		stdout, stderr, code := r.result.Get("stdout").Str, r.result.Get("stderr").Str, r.result.Get("exitCode").Int()
		text := "Exit code " + strconv.FormatInt(code, 10) + "\n" + stdout + stderr
		if max(len(stdout), len(stderr)) >= maxShellOutput {
			text += "\nThe rest of the output was left out."
		}
		finish(code == 0, text)
	})
}

//go:build !linux

package realcli

import (
	"errors"
	"os/exec"
)

// runOffline runs cmd with the machine's network: only Linux has namespaces.
func runOffline(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Env, stageVariable+"="+isolated)
	return cmd.Run()
}

func enter() error { return errors.New(stageVariable + " is reserved; unset it") }

package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// An exitCode is how the process ends. As an error, it is one that the command
// has already explained.
type exitCode int

const (
	exitAchieved exitCode = 0
	exitFailed   exitCode = 1 // the run ended partial or failed
	exitRefused  exitCode = 2 // bad arguments, org file or set-up; nothing was spent
	exitPaused   exitCode = 3 // the run can be continued
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func exitFor(state api.RunState) exitCode {
	switch state {
	case api.Achieved:
		return exitAchieved
	case api.Partial, api.Failed:
		return exitFailed
	}
	return exitPaused
}

// report explains a command's error, and returns the code to exit with.
func report(cmd *cobra.Command, err error) exitCode {
	if code, explained := errors.AsType[exitCode](err); explained || err == nil {
		return code
	}
	fmt.Fprint(os.Stderr, orgFile(cmd).Error(err))
	if errors.Is(err, runtime.ErrDiskFull) {
		return exitPaused
	}
	return exitRefused
}

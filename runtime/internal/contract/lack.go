package contract

import (
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

// requireReported checks that an org file is refused, in those words, when it
// gives a role of this runner a setting that the runner cannot honour.
func (t *trial) requireReported(setting, words string) {
	runner := t.runner
	runner.Requires = nil // so that the setting is the file's only mistake
	file := t.sign("org.toml")
	create(file, fmt.Sprintf("goal = \"Work.\"\nrunner = %q\n[roles.lead]\n%s\n", runner.Name, setting))
	_, err := config.Load(file, []hostabi.Runner{runner})
	require(err != nil && strings.Contains(err.Error(), words), "the runner cannot honour %s, but loading it gives: %v", setting, err)
}

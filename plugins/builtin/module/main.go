// Command module links the built-in runners into one plugin. It does nothing
// unless it is built for wasip1, which "make plugins" does.
package main

import (
	"github.com/agentrt/agentrt/plugins/builtin"
	"github.com/agentrt/agentrt/sdk"
)

func init() { sdk.Register(builtin.Runners()...) }

func main() {}

package view

import (
	"fmt"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

var contextBases = map[string]string{
	"given": "as context_window says", "server": "as its server tells", "catalogue": "by the catalogue", "assumed": "assumed",
}

// Call says how a trial call went, and what is known of the model's context, if anything.
func Call(c *runtime.CallCheck) (outcome, context string) {
	outcome = "failed"
	if c.OK {
		outcome = "works"
	}
	outcome = join(", ", outcome, fmt.Sprintf("in %.1fs", float64(c.TookMS)/1000), "for "+tokens(c.Spend, api.Budget{}), dollars(c.Spend, api.Budget{}))
	if c.Context > 0 {
		context = join(", ", count(int64(c.Context))+" tokens", contextBases[c.ContextBasis])
	}
	return outcome, context
}

package status

import (
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

func TestACostSaysWhetherItIsAnEstimateOrNoBill(t *testing.T) {
	for _, a := range []spend.Amount{{Estimated: true}, {Notional: true}} {
		if shown := Spend(a); shown.Estimated != a.Estimated || shown.Subscription != a.Notional {
			t.Errorf("%+v is shown as %+v", a, shown)
		}
	}
}

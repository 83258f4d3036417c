package session_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/session"
)

func TestAnEstimateStartsFromTheMeasuredContext(t *testing.T) {
	for name, c := range map[string]struct {
		earlier int64
		fill    string
	}{
		"of this session":   {0, `{"type":"context_fill","used":9000}`},
		"of an earlier one": {9000, `{"type":"context_fill","used":1}`},
	} {
		r := start(t, cli, func(cfg *session.Config) { cfg.Conversation.Used = c.earlier })
		r.begin(`%s,{"type":"text","body":"up"}`, c.fill)
		await[hostabi.Text](r, r.told)
		r.do(`{"type":"called"},{"type":"called"}`)
		await[hostabi.Called](r, r.told)
		r.Close(false)
		if u := await[hostabi.Usage](r, r.told); u.Input < 18_000 || u.Input > 19_000 {
			t.Errorf("%s: two calls that were cut off are charged %+v", name, u)
		}
	}
}

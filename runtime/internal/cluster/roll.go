package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// A Wait is why an offer has no worker yet.
type Wait struct {
	Kind WaitKind
	// Reason is for the operator, such as `no worker has the label "big"`.
	Reason string
}

// A WaitKind tells the waits that pass by themselves from those that need the operator.
type WaitKind string

// The kinds of [Wait].
const (
	Full        WaitKind = "full"     // a worker would take it, once it has room
	Evicting    WaitKind = "evicting" // the seat's last placement is ending
	NoWorker    WaitKind = "no worker"
	Refused     WaitKind = "refused" // by every worker of the label
	Unreachable WaitKind = "unreachable"
)

// A verdict is a worker's answer to the roll call. It must stay readable by every version.
type verdict struct {
	Worker  string `json:"worker"`
	Refusal string `json:"refusal,omitempty"`
}

// callRoll asks the workers of a label what they make of a ticket. The answers only explain
// the wait: who gets the work is up to the queue. It gives up when joined is closed.
func (b *Bus) callRoll(ctx context.Context, t ticket, joined <-chan struct{}) (Wait, bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	go func() {
		select {
		case <-joined:
			cancel()
		case <-ctx.Done():
		}
	}()
	answers, err := b.conn.SubscribeSync(b.conn.NewInbox())
	if err == nil {
		defer answers.Unsubscribe() //nolint:errcheck // it fails only with the connection
		err = b.conn.PublishRequest(rollSubject(t.Label), answers.Subject, encode(t))
	}
	if err != nil {
		return Wait{Unreachable, b.trouble(err).Error()}, true
	}
	refusals, willing := map[string]bool{}, false
	for !willing {
		answer, err := answers.NextMsgWithContext(ctx)
		if err != nil {
			break
		}
		var v verdict
		if json.Unmarshal(answer.Data, &v) == nil {
			willing, refusals[fmt.Sprintf("worker %s refuses: %s", v.Worker, v.Refusal)] = v.Refusal == "", true
		}
	}
	switch {
	case closed(joined):
		return Wait{}, false
	case willing:
		return Wait{Full, fmt.Sprintf("no worker with the label %q has room", t.Label)}, true
	case len(refusals) > 0:
		return Wait{Refused, strings.Join(slices.Sorted(maps.Keys(refusals)), "; ")}, true
	}
	return Wait{NoWorker, fmt.Sprintf("no worker has the label %q; start one with: agentrt worker --nats %s --label %s", t.Label, b.url, t.Label)}, true
}

func (w *Worker) answer(call *nats.Msg) {
	v := verdict{Worker: w.bus.options.Name}
	if _, err := w.consider(call.Data); err != nil && !errors.Is(err, ErrNoRoom) {
		v.Refusal = err.Error()
	}
	_ = call.Respond(encode(v)) // the host will ask again
}

package wasm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/agentrt/agentrt/hostabi"
)

var errReleased = errors.New("the plugin instance has been released")

// An Instance serves one session, from [Module.Acquire] until [Instance.Release].
type Instance struct {
	module *Module
	pool   string

	mu    sync.Mutex
	guest *guest // nil once it has ended
	ended error  // why it has
}

// Step gives the plugin a batch of events and returns its actions, which share
// no memory with it or with each other.
//
// The error is a [*Fault] if the plugin is to blame. A fault, or a ctx that ends
// before the step does, ends the instance: none of that step's actions are
// returned, and every later step gives the same error.
func (i *Instance) Step(ctx context.Context, events []hostabi.Event) (actions []hostabi.Action, err error) {
	var batch []byte
	for _, event := range events {
		header, body, err := EncodeEvent(event)
		if err != nil {
			return nil, fmt.Errorf("plugin %s: %w", i.module.source.Name, err)
		}
		batch = hostabi.AppendFrame(batch, header, body)
	}

	i.mu.Lock()
	defer i.mu.Unlock()
	if i.guest == nil {
		return nil, i.ended
	}
	err = i.module.host.whileOpen(ctx, func(ctx context.Context) error {
		frames, err := i.guest.step(ctx, batch)
		if err == nil {
			actions, err = readActions(frames, i.guest.source, i.guest.limits)
		}
		if err != nil {
			i.guest.close()
			i.guest, i.ended = nil, err
		}
		return err
	})
	return actions, err
}

// Release gives the instance up, after any step that is running. A second call
// does nothing.
func (i *Instance) Release() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.guest == nil {
		return
	}
	// A host that is closed has freed the guest already.
	_ = i.module.host.whileOpen(context.Background(), func(context.Context) error {
		i.module.retire(i.pool, i.guest)
		return nil
	})
	i.guest, i.ended = nil, errReleased
}

// readActions copies a step's actions out of its frames.
func readActions(frames []byte, source Source, limits Limits) ([]hostabi.Action, error) {
	var actions []hostabi.Action
	for headers := 0; len(frames) > 0; {
		if len(actions) == limits.Actions {
			return nil, source.fault(Flooded, "more than %d actions in one step", limits.Actions)
		}
		header, body, rest, err := hostabi.CutFrame(frames)
		if err != nil {
			return nil, source.fault(Garbage, "action %d: %v", len(actions)+1, err)
		}
		// JSON can take ten times its size once decoded, so it has a cap of its own.
		if headers += len(header); headers > limits.Headers {
			return nil, source.fault(Flooded, "more than %s of action headers in one step", byteSize(limits.Headers))
		}
		action, err := DecodeAction(header, bytes.Clone(body))
		if err != nil {
			return nil, source.fault(Garbage, "action %d: %v", len(actions)+1, err)
		}
		actions, frames = append(actions, action), rest
	}
	return actions, nil
}

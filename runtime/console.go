package runtime

import (
	"context"
	"errors"
	"iter"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/server"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// pageSize is how many bytes of events are read in one hold of a store.
const pageSize = 16 << 20

// A Console looks at and steers an org's latest run. Each call goes to the
// process that runs the org, or to the store if none does. It holds nothing
// between calls, and does not load the org file.
//
// Where a method takes a run, that is its id, a start or end of the id that no
// other run has, or "last".
type Console struct {
	_    growing
	host *Host
	file string
}

// Console returns the console of an org file.
func (h *Host) Console(file string) *Console { return &Console{host: h, file: file} }

// Status returns the run as it stands.
func (c *Console) Status(ctx context.Context) (api.Status, error) {
	status, err := c.status(ctx)
	status.Service = c.Service()
	c.addNotifyError(&status)
	return status, err
}

func (c *Console) status(ctx context.Context) (api.Status, error) {
	return ask(ctx, c, func(o server.Org) (api.Status, error) { return o.Status(ctx) })
}

// Decide approves or denies one of the status's pending requests.
func (c *Console) Decide(ctx context.Context, request string, d api.Decision) error {
	return c.with(ctx, func(o server.Org) error { return o.Decide(ctx, request, d) })
}

// Send returns once the message is stored in a role's mailbox. A paused run
// delivers it when it is resumed.
func (c *Console) Send(ctx context.Context, m api.Message) error {
	return c.with(ctx, func(o server.Org) error { return o.Send(ctx, m) })
}

// Control gives an order to a live run, and returns once that is stored. To wait
// for a stop, follow the run's events to their end. A [Service] also takes a stop for a
// paused run, and then does not resume it.
func (c *Console) Control(ctx context.Context, order api.Control) error {
	err := c.control(ctx, order)
	if errors.Is(err, ErrNotRunning) && (order == api.Stop || order == api.Kill) {
		if client, served := c.viaService(); served {
			return client.Control(ctx, order)
		}
	}
	return err
}

func (c *Console) control(ctx context.Context, order api.Control) error {
	_, err := ask(ctx, c, func(o server.Org) (struct{}, error) { return struct{}{}, o.Control(ctx, order) })
	return err
}

// Reload has a live run, or the [Service] of the org, read the org file again, and
// returns what changed. After an error nothing has.
func (c *Console) Reload(ctx context.Context) ([]api.Change, error) {
	if client, served := c.viaService(); served {
		return client.Reload(ctx)
	}
	return c.reload(ctx)
}

func (c *Console) reload(ctx context.Context) (changes []api.Change, err error) {
	err = c.with(ctx, func(o server.Org) (err error) {
		changes, err = o.Reload(ctx)
		return err
	})
	return changes, err
}

// Respawn replaces an agent of a live run, and returns once the new one is ready.
func (c *Console) Respawn(ctx context.Context, r api.Respawn) error {
	return c.with(ctx, func(o server.Org) error { return o.Respawn(ctx, r) })
}

// Watch says that a person is watching a role of a live run, so that it is parked
// last when memory is short. It returns when ctx ends or the run stops.
func (c *Console) Watch(ctx context.Context, role string) error {
	return c.with(ctx, func(o server.Org) error { return o.Watch(ctx, role) })
}

// Runs lists the org's runs, oldest first.
func (c *Console) Runs(ctx context.Context) ([]api.Summary, error) {
	return ask(ctx, c, func(o server.Org) ([]api.Summary, error) { return o.Runs(ctx) })
}

// Revision is a number that changes whenever any process stores something of the
// org. It costs one small read, so poll it, and not [Console.Status], to learn that
// a run has begun or been continued. It is 0 while there is no store to read.
func (c *Console) Revision() uint64 {
	folder, err := home.For(c.host.home, c.file)
	if err != nil {
		return 0
	}
	return store.Revision(folder.Store())
}

// Replay returns a run as it was just after event at, or with 0 as it is now. It
// calls no model.
func (c *Console) Replay(ctx context.Context, run string, at int64) (api.Status, error) {
	return ask(ctx, c, func(o server.Org) (api.Status, error) { return o.Replay(ctx, run, at) })
}

// Events yields the events of a run. It follows one for as long as some process runs it.
func (c *Console) Events(ctx context.Context, run string, q api.EventQuery) iter.Seq2[api.Event, error] {
	return func(yield func(api.Event, error) bool) {
		run, q := run, q // each pass begins anew
		for more := true; more; {
			// A store is read by pages, so that a slow caller keeps no run from starting.
			var page []api.Event
			err := c.with(ctx, func(o server.Org) error {
				_, stored := o.(storedOrg)
				size := 0
				more = false
				for event, err := range o.Events(ctx, run, q) {
					if err != nil {
						more = !stored && ctx.Err() == nil && cutOff(err)
						return err
					}
					if run, q.After = event.Run, event.Seq; !stored {
						if !yield(event, nil) {
							return nil
						}
						continue
					}
					line, _ := event.MarshalJSON()
					page, size = append(page, event), size+len(line)
					if more = size > pageSize; more {
						break
					}
				}
				return nil
			})
			for _, event := range page {
				if !yield(event, nil) {
					return
				}
			}
			if err != nil && (!more || !cutOff(err)) {
				yield(api.Event{}, err)
				return
			}
		}
	}
}

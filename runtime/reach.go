package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/server"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

const (
	// reachPatience is how long a store may be held by a process that does not
	// serve it: one that is starting or stopping a run, or only reading.
	reachPatience = 20 * time.Second
	reachInterval = 20 * time.Millisecond
)

// reach returns an org's store, or else a client of the process that holds it.
func reach(ctx context.Context, folder home.Org, open func(string) (*store.Store, error)) (*store.Store, *api.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, reachPatience)
	defer cancel()
	for {
		st, err := open(folder.Store())
		if err == nil {
			// Whatever is published was left by a process that was killed.
			if err := folder.Unpublish(); err != nil {
				return nil, nil, errors.Join(err, st.Close())
			}
		}
		if !errors.Is(err, store.ErrLocked) {
			return st, nil, err
		}
		if endpoint, err := folder.Endpoint(); err == nil {
			client := &api.Client{URL: endpoint.URL, Org: folder.ID, Token: endpoint.Token}
			if client.Ping(ctx) == nil {
				return nil, client, nil
			}
		}
		if sleep.For(ctx, reachInterval) {
			continue
		}
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, nil, ctx.Err()
		}
		return nil, nil, fmt.Errorf("another process holds the store in %s, and does not answer\n"+
			"  it may be suspended, or copying or setting up a workspace; try again, or end it", folder.Store())
	}
}

// ask is for a call that does no harm if it is made twice. So it is made again if
// the run's process goes away before it has answered.
func ask[T any](ctx context.Context, c *Console, question func(server.Org) (T, error)) (answer T, err error) {
	const mostTries = 5
	for range mostTries {
		err = c.with(ctx, func(o server.Org) (err error) {
			answer, err = question(o)
			return err
		})
		if !cutOff(err) || !sleep.For(ctx, reachInterval) {
			break
		}
	}
	return answer, err
}

// cutOff reports whether a process went away in the middle of its answer.
func cutOff(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

// notTaken reports whether a call certainly did nothing, because the process that
// was to take it was stopping.
func notTaken(err error) bool {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Status == http.StatusServiceUnavailable
	}
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial"
}

// with calls do on the org, wherever that is to be found.
func (c *Console) with(ctx context.Context, do func(server.Org) error) error {
	folder, err := home.For(c.host.home, c.file)
	if err != nil {
		return err
	}
	for tries := 0; ; tries++ {
		st, client, err := reach(ctx, folder, store.OpenExisting)
		switch {
		case client != nil:
			if err = do(client); notTaken(err) && tries < int(reachPatience/reachInterval) && sleep.For(ctx, reachInterval) {
				continue
			}
		case err == nil:
			err = errors.Join(do(storedOrg{history{store: st}}), st.Close())
		}
		if errors.Is(err, store.ErrMissing) || errors.Is(err, ErrNoRun) {
			return c.noRun()
		}
		return err
	}
}

func (c *Console) noRun() error {
	if _, err := os.Stat(c.file); err != nil {
		return fmt.Errorf("%s: there is no such file, so %w\n  name your org file with -f, or write one with: agentrt init", c.file, ErrNoRun)
	}
	return fmt.Errorf("%s: %w\n  start it with: agentrt run", c.file, ErrNoRun)
}

// alone calls do with an org that no process runs.
func (c *Console) alone(ctx context.Context, do func(history, home.Org) error) error {
	folder, err := home.For(c.host.home, c.file)
	if err != nil {
		return err
	}
	return c.with(ctx, func(o server.Org) error {
		if stored, ok := o.(storedOrg); ok {
			return do(stored.history, folder)
		}
		return fmt.Errorf("%s: %w\n  stop it first with: agentrt stop", c.file, ErrRunning)
	})
}

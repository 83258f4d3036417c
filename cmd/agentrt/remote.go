package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// releasePoll is how often to look whether a process has let go of its org.
const releasePoll = 20 * time.Millisecond

// A remoteRun is a [liveRun] in another process.
type remoteRun struct {
	*runtime.Console
	// found is the run as this process first saw it.
	found api.Status
}

func (remoteRun) Resumed() bool { return true }

func (r remoteRun) Events(ctx context.Context) iter.Seq2[api.Event, error] {
	return r.Console.Events(ctx, r.found.Run, api.EventQuery{After: r.found.Seq, Follow: true})
}

func (r remoteRun) Stop(string) { r.order(api.Stop) }
func (r remoteRun) Kill(string) { r.order(api.Kill) }

func (r remoteRun) order(order api.Control) {
	if err := r.Control(context.Background(), order); err != nil && !errors.Is(err, runtime.ErrNotRunning) {
		fmt.Fprint(os.Stderr, "the run was not stopped: "+view.Error(err))
	}
}

// Wait returns the run once its process has let go of the org, which is a moment
// after its last event.
func (r remoteRun) Wait() (api.Status, error) {
	ctx := context.Background()
	for ; ; time.Sleep(releasePoll) {
		status, err := r.Status(ctx)
		switch {
		case err != nil:
			return status, err
		case status.Run != r.found.Run:
			return r.Replay(ctx, r.found.Run, 0)
		case status.URL != r.found.URL:
			return status, nil
		}
		for _, err := range r.Console.Events(ctx, status.Run, api.EventQuery{After: status.Seq, Follow: true}) {
			if err != nil {
				return status, err
			}
		}
	}
}

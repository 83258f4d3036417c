package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
)

const (
	eventStream = "text/event-stream"

	// firstWord is how long a stream may be silent before its headers are sent. An
	// error that comes sooner still gets its own status.
	firstWord = 250 * time.Millisecond
	keepAlive = 15 * time.Second
	// readAhead is how many events may wait for a client. The rest wait in the store.
	readAhead = 32
)

// position reads an optional seq.
func position(text string) (int64, error) {
	seq, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 64)
	if err != nil || seq < 0 {
		return 0, refusal(http.StatusBadRequest, "%q is not the seq of an event", text)
	}
	return seq, nil
}

// streamEvents sends a run's events as server-sent events. Its last is named "end",
// or "refusal" and holds an error, so a stream without one was cut off.
func streamEvents(w http.ResponseWriter, c call) error {
	query := c.URL.Query()
	after, err := position(cmp.Or(c.Header.Get("Last-Event-ID"), query.Get("after")))
	if err != nil {
		return err
	}
	follow, err := strconv.ParseBool(cmp.Or(query.Get("follow"), "false"))
	if err != nil {
		return refusal(http.StatusBadRequest, "follow must be true or false")
	}
	ctx, cancel := context.WithCancel(c.Context())
	events, stop := pump(ctx, c.Org.Events(ctx, c.PathValue("run"), api.EventQuery{After: after, Follow: follow}))
	defer func() {
		cancel()
		_ = stop() // the client has gone, or has been told
	}()

	// A write to a client that has stopped reading would not notice the request's end.
	client := http.NewResponseController(w)
	defer context.AfterFunc(ctx, func() { _ = client.SetWriteDeadline(time.Now()) })()

	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("Cache-Control", "no-store")
	silence := time.NewTimer(firstWord)
	defer silence.Stop()
	for begun := false; ; begun = true {
		select {
		case event, more := <-events:
			if !more {
				return endStream(ctx, w, stop(), begun)
			}
			line, _ := event.MarshalJSON() // it returns the line that was read
			_, err = fmt.Fprintf(w, "id: %d\ndata: %s\n\n", event.Seq, line)
		case <-silence.C:
			_, err = fmt.Fprint(w, ":\n\n")
			silence.Reset(keepAlive)
		}
		if err == nil && follow && len(events) == 0 {
			err = client.Flush()
		}
		if err != nil {
			panic(http.ErrAbortHandler)
		}
	}
}

func endStream(ctx context.Context, w http.ResponseWriter, err error, begun bool) error {
	switch {
	case ctx.Err() != nil:
		panic(http.ErrAbortHandler)
	case err == nil:
		fmt.Fprint(w, "event: end\ndata: {}\n\n")
	case begun:
		body, _ := json.Marshal(explain(err)) // it is strings only
		fmt.Fprintf(w, "event: refusal\ndata: %s\n\n", body)
	default:
		return err
	}
	return nil
}

// pump reads events on a goroutine of its own, until they or ctx end. wait returns
// the error that they ended in.
func pump(ctx context.Context, events iter.Seq2[api.Event, error]) (_ <-chan api.Event, wait func() error) {
	out, done := make(chan api.Event, readAhead), make(chan struct{})
	var failure error
	go func() {
		defer close(done)
		defer close(out)
		for event, err := range events {
			if failure = err; err != nil {
				return
			}
			select {
			case out <- event:
			case <-ctx.Done():
				return
			}
		}
	}()
	return out, func() error {
		<-done
		return failure
	}
}

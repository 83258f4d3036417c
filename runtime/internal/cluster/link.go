package cluster

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

const (
	// maxFrame is well under the server's default limit of 1 MiB for a message.
	maxFrame = 128 << 10

	numberHeader = "Agentrt-Frame"
	// helloHeader has the worker's name, on its first frame.
	helloHeader = "Agentrt-Hello"
	// byeHeader is on the last frame of a side that closes.
	byeHeader = "Agentrt-Bye"
)

// A link is one reliable byte stream in both directions. Each direction has one frame on its way
// to the server and one on its way from there, which is what keeps their order through an outage.
// What is written meanwhile goes into the next frame.
type link struct {
	p        *Placement
	incoming *io.PipeReader
	deliver  *io.PipeWriter
	// flushed is closed once the server has the last frame.
	flushed chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	unsent  []byte
	closing bool
}

func newLink(p *Placement) *link {
	l := &link{p: p, flushed: make(chan struct{})}
	l.changed.L = &l.mu
	l.incoming, l.deliver = io.Pipe()
	return l
}

func (l *link) subject(reader side) string {
	return "agentrt.frames." + l.p.ticket.ID + "." + string(reader)
}

func (l *link) consumerName(reader side) string { return l.p.ticket.ID + "-" + string(reader) }

func (l *link) Read(b []byte) (int, error) { return l.incoming.Read(b) }

func (l *link) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.unsent) >= maxFrame && !l.closing {
		l.changed.Wait()
	}
	if l.closing {
		return 0, io.ErrClosedPipe
	}
	l.unsent = append(l.unsent, b...)
	l.changed.Broadcast()
	return len(b), nil
}

// Close ends reading and writing. What has been written is still sent.
func (l *link) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closing = true
	l.changed.Broadcast()
	return l.deliver.Close()
}

// next waits for something to send.
func (l *link) next() (data []byte, last bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.unsent) == 0 && !l.closing {
		l.changed.Wait()
	}
	n := min(len(l.unsent), maxFrame, int(l.p.layout.conn.MaxPayload()/2))
	data, l.unsent = l.unsent[:n:n], l.unsent[n:]
	l.changed.Broadcast()
	return data, l.closing && len(l.unsent) == 0
}

// send publishes frames until the last. The server drops a repeated one by its id.
func (l *link) send(ctx context.Context) error {
	lease := l.p.lease
	for number, last := 1, false; !last; number++ {
		frame := nats.NewMsg(l.subject(lease.side.other()))
		frame.Header.Set(numberHeader, strconv.Itoa(number))
		frame.Header.Set(jetstream.MsgIDHeader, l.consumerName(lease.side)+strconv.Itoa(number))
		if number == 1 && lease.side == workerSide {
			frame.Header.Set(helloHeader, lease.options.Name)
		} else if frame.Data, last = l.next(); last {
			frame.Header.Set(byeHeader, "1")
		}
		err := lease.insist(ctx, lease.timeout(), func(ctx context.Context) error {
			if err := l.p.check(); err != nil {
				return err
			}
			_, err := lease.js.PublishMsg(ctx, frame)
			return err
		})
		if err != nil {
			return fmt.Errorf("%w: %w", ErrLost, err)
		}
	}
	close(l.flushed)
	return nil
}

// An inbox is one side's consumer of frames.
type inbox struct {
	*link
	frames jetstream.MessagesContext
}

// next makes the consumer anew after any failure. The server forgets one that is left alone
// for long, as by a host that sleeps while it waits for a worker.
func (in *inbox) next(ctx context.Context) (frame jetstream.Msg, err error) {
	for ; ; sleep.For(ctx, retryPause) {
		if in.frames == nil {
			if err := in.p.layout.insist(ctx, requestTimeout, in.open); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrLost, err)
			}
		}
		if frame, err = in.frames.Next(jetstream.NextContext(ctx)); err == nil {
			return frame, nil
		}
		if in.stop(); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
}

func (in *inbox) open(ctx context.Context) error {
	lease := in.p.lease
	consumer, err := lease.frames.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: in.consumerName(lease.side), FilterSubject: in.subject(lease.side), InactiveThreshold: linger,
		AckPolicy: jetstream.AckExplicitPolicy, MaxAckPending: 1, AckWait: lease.period(),
	})
	if err == nil {
		in.frames, err = consumer.Messages(jetstream.PullExpiry(10*time.Second), jetstream.PullHeartbeat(3*time.Second))
	}
	return err
}

func (in *inbox) stop() {
	if in.frames != nil {
		in.frames.Stop()
		in.frames = nil
	}
}

// receive hands frames to Read until the last.
func (l *link) receive(ctx context.Context) error {
	in := &inbox{link: l}
	defer in.stop()
	for want := 1; ; {
		frame, err := in.next(ctx)
		if err != nil {
			return err
		}
		// A process that wakes from a freeze must not act on what arrived during it.
		if err := l.p.check(); err != nil {
			return err
		}
		_ = frame.Ack() // or else it comes again
		switch number, _ := strconv.Atoi(frame.Headers().Get(numberHeader)); {
		case number < want:
			continue
		case number > want:
			return fmt.Errorf("%w: the NATS server has lost data that it had acknowledged", ErrLost)
		}
		want++
		if name := frame.Headers().Get(helloHeader); name != "" {
			l.p.lease.join(name)
		}
		if len(frame.Data()) > 0 {
			_, _ = l.deliver.Write(frame.Data()) // it fails once this side has closed
		}
		if frame.Headers().Get(byeHeader) != "" {
			return nil
		}
	}
}

// clear removes from the server what was meant for a side.
func (l *link) clear(ctx context.Context, reader side) {
	// Both expire by themselves if this fails.
	_ = l.p.layout.frames.DeleteConsumer(ctx, l.consumerName(reader))
	_ = l.p.layout.frames.Purge(ctx, jetstream.WithPurgeSubject(l.subject(reader)))
}

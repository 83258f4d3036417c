package cluster

import (
	"context"
	"errors"
	"io"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A misdelivery stands in for the server, since a real one cannot be made to repeat or lose
// a given frame. Each byte of its script is the number of the next frame that it delivers, or
// 0 for a consumer that fails. The frame of number last says goodbye.
type misdelivery struct {
	jetstream.Stream
	jetstream.MessagesContext
	script []byte
	last   byte
	// unacked counts the frames that would be delivered again for ever.
	unacked int
	over    context.CancelFunc
}

func (m *misdelivery) CreateOrUpdateConsumer(context.Context, jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	return scriptedConsumer{m: m}, nil
}

func (m *misdelivery) Next(...jetstream.NextOpt) (jetstream.Msg, error) {
	if len(m.script) == 0 {
		m.over()
		return nil, context.Canceled
	}
	number := m.script[0]
	if m.script = m.script[1:]; number == 0 {
		return nil, jetstream.ErrConsumerDeleted
	}
	m.unacked++
	return scriptedFrame{m: m, number: number}, nil
}

func (*misdelivery) Stop() {}

type scriptedConsumer struct {
	jetstream.Consumer
	m *misdelivery
}

func (c scriptedConsumer) Messages(...jetstream.PullMessagesOpt) (jetstream.MessagesContext, error) {
	return c.m, nil
}

type scriptedFrame struct {
	jetstream.Msg
	m      *misdelivery
	number byte
}

func (f scriptedFrame) Data() []byte { return []byte{f.number} }

func (f scriptedFrame) Headers() nats.Header {
	header := nats.Header{numberHeader: {strconv.Itoa(int(f.number))}}
	if f.number == f.m.last {
		header.Set(byeHeader, "1")
	}
	return header
}

func (f scriptedFrame) Ack() error {
	f.m.unacked--
	return nil
}

func FuzzFramesAreReadOnceAndInOrderOrTheLinkIsLost(f *testing.F) {
	f.Add([]byte{1, 2, 3}, byte(3))
	f.Add([]byte{1, 1, 2, 0, 2, 1, 3, 4}, byte(3))
	f.Add([]byte{1, 3, 2, 3}, byte(3))
	f.Add([]byte{0, 2}, byte(9))
	f.Add([]byte{1, 2}, byte(9))
	f.Fuzz(func(t *testing.T, script []byte, last byte) {
		// A link reads up to the goodbye, or up to the first gap.
		var want []byte
		wantErr := context.Canceled
		for _, number := range script {
			if int(number) > len(want)+1 {
				wantErr = ErrLost
				break
			}
			if int(number) <= len(want) {
				continue
			}
			if want = append(want, number); number == last {
				wantErr = nil
				break
			}
		}

		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			server := &misdelivery{script: script, last: last, over: cancel}
			at := layout{Bus: &Bus{line: ctx}, frames: server}
			l := newLink(&Placement{layout: at, ctx: t.Context(), lease: &lease{layout: at, side: hostSide}})
			go func() { l.deliver.CloseWithError(l.receive(ctx)) }()
			got, err := io.ReadAll(l)
			if string(got) != string(want) || !errors.Is(err, wantErr) || server.unacked > 0 {
				t.Errorf("read %v and then %v, with %d frames unacknowledged; want %v and then %v", got, err, server.unacked, want, wantErr)
			}
		})
	})
}

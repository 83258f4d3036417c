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
	// damaged is how many of the first deliveries have the wrong data.
	damaged int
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
	m.damaged--
	return scriptedFrame{m: m, number: number, damaged: m.damaged >= 0}, nil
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
	m       *misdelivery
	number  byte
	damaged bool
}

func (f scriptedFrame) Data() []byte {
	if f.damaged {
		return []byte{^f.number}
	}
	return []byte{f.number}
}

func (f scriptedFrame) Headers() nats.Header {
	header := nats.Header{numberHeader: {strconv.Itoa(int(f.number))}, sumHeader: {checksum([]byte{f.number})}}
	if f.number == f.m.last {
		header.Set(byeHeader, "1")
	}
	return header
}

func (f scriptedFrame) Ack() error {
	f.m.unacked--
	return nil
}

func (f scriptedFrame) Nak() error {
	f.m.unacked--
	return nil
}

// read returns all that a link makes of the script.
func (m *misdelivery) read(t *testing.T) (got []byte, err error) {
	synctest.Test(t, func(t *testing.T) {
		var ctx context.Context
		ctx, m.over = context.WithCancel(t.Context())
		defer m.over()
		at := layout{Bus: &Bus{line: ctx}, frames: m}
		l := newLink(&Placement{layout: at, ctx: t.Context(), lease: &lease{layout: at, side: hostSide}})
		go func() { l.deliver.CloseWithError(l.receive(ctx)) }()
		got, err = io.ReadAll(l)
	})
	return got, err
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

		server := &misdelivery{script: script, last: last}
		if got, err := server.read(t); string(got) != string(want) || !errors.Is(err, wantErr) || server.unacked > 0 {
			t.Errorf("read %v and then %v, with %d frames unacknowledged; want %v and then %v", got, err, server.unacked, want, wantErr)
		}
	})
}

func TestADamagedFrameIsAskedForAgainAndNeverRead(t *testing.T) {
	server := &misdelivery{script: []byte{1, 1, 1, 2}, last: 2, damaged: 2}
	if got, err := server.read(t); string(got) != "\x01\x02" || err != nil || server.unacked > 0 {
		t.Errorf("read %v and then %v, with %d frames unanswered", got, err, server.unacked)
	}
	server = &misdelivery{script: []byte{1, 1, 1, 1}, last: 1, damaged: 3}
	if got, err := server.read(t); len(got) > 0 || !errors.Is(err, ErrLost) {
		t.Errorf("read %v and then %v from a server that goes on damaging it", got, err)
	}
}

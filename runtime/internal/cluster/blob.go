package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// Put stores what r holds in the object store, and returns the name by which the other side
// can [Placement.Take] it. It starts over after an outage. A blob that nobody takes goes
// with the placement, or after an hour.
func (p *Placement) Put(ctx context.Context, r io.ReadSeeker) (name string, err error) {
	err = p.transfer(ctx, func(ctx context.Context) error {
		if _, err := r.Seek(0, io.SeekStart); err != nil {
			return err
		}
		name = p.ID() + "/" + rand.Text()
		_, err := p.layout.blobs.Put(ctx, jetstream.ObjectMeta{Name: name}, r)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot write to the object store %s: %w", blobBucket.Bucket, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.blobs = append(p.blobs, name)
	return name, nil
}

// Take writes a blob to w, checks its digest and deletes it. It carries on after an outage.
func (p *Placement) Take(ctx context.Context, name string, w io.Writer) error {
	var written int64
	err := p.transfer(ctx, func(ctx context.Context) error {
		blob, err := p.layout.blobs.Get(wakeful{ctx}, name)
		if err != nil {
			return err
		}
		defer blob.Close()
		if _, err := io.CopyN(io.Discard, blob, written); err != nil {
			return err
		}
		n, err := io.Copy(w, blob)
		written += n
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot read from the object store %s: %w", blobBucket.Bucket, err)
	}
	_ = p.layout.blobs.Delete(ctx, name) // or else it goes with the placement
	return nil
}

// A wakeful context lets the reader of an object see that it has ended. A Read that waits
// for data looks at its context only at the deadline, and keeps Close waiting too. If the
// context is still alive then, it returns nothing and is called again.
type wakeful struct{ context.Context }

func (wakeful) Deadline() (time.Time, bool) { return time.Now().Add(time.Second), true }

// transfer runs move, and again if an outage or a slow server may be why it failed.
func (p *Placement) transfer(ctx context.Context, move func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.ctx, func() { cancel(p.Err()) })()
	for p.check() == nil {
		try, stop := p.layout.attempt(ctx, blobBucket.TTL)
		err := move(try)
		passing := try.Err() != nil || !p.layout.conn.IsConnected() || errors.Is(err, nats.ErrTimeout) || errors.Is(err, nats.ErrDisconnected)
		stop()
		if err == nil || !passing {
			return err
		}
		if !sleep.For(ctx, time.Second/4) {
			return context.Cause(ctx)
		}
	}
	return p.Err()
}

func (p *Placement) dropBlobs(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// The newest are the least likely to have been taken.
	for _, name := range slices.Backward(p.blobs) {
		_ = p.layout.blobs.Delete(ctx, name) // or else it expires
	}
}

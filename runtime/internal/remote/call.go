package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
)

// maxMessage is above anything that a plugin may ask for in one step.
const maxMessage = 96 << 20

// A decoder reads messages of bounded size.
type decoder struct {
	limit io.LimitedReader
	json  *json.Decoder
}

func newDecoder(r io.Reader) *decoder {
	d := &decoder{limit: io.LimitedReader{R: r}}
	d.json = json.NewDecoder(&d.limit)
	return d
}

func (d *decoder) next(v any) error {
	d.limit.N = maxMessage
	return d.json.Decode(v)
}

// ask makes a call. broken is set if there was no answer.
func (m method[Q, A]) ask(ctx context.Context, p *cluster.Placement, q Q) (got answer[A], broken error) {
	s, err := p.Open(string(m))
	if err != nil {
		return got, err
	}
	defer s.Close()
	if err := json.NewEncoder(s).Encode(q); err != nil {
		return got, err
	}
	defer context.AfterFunc(ctx, func() { _ = s.CloseWrite() })() // reading fails too, if that does
	broken = newDecoder(s).next(&got)
	return got, broken
}

func (a answer[A]) err() error {
	switch {
	case a.Unfit != nil:
		return a.Unfit
	case a.Error != "":
		return errors.New(a.Error)
	}
	return nil
}

// answer serves one call.
func (m method[Q, A]) answer(ctx context.Context, s *cluster.Stream, do func(context.Context, Q) (A, error)) {
	defer s.Close()
	var q Q
	var a answer[A]
	err := newDecoder(s).next(&q)
	if err != nil {
		err = fmt.Errorf("the worker cannot read the host's call %q: %w", string(m), err)
	} else {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() {
			_, _ = io.Copy(io.Discard, s) // however it ends, the host no longer waits
			cancel()
		}()
		a.Value, err = do(ctx, q)
	}
	if a.Unfit, _ = errors.AsType[*machine.Unfit](err); err != nil {
		a.Error = err.Error()
	}
	_ = json.NewEncoder(s).Encode(a) // it fails only with the placement
}

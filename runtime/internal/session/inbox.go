package session

import "sync"

const (
	// maxBacklog is how many bytes of output may wait for the plugin before their
	// readers are held up, and with them the process or server that writes.
	maxBacklog = 4 << 20
	// itemCost is what each piece of output counts for, beside its bytes.
	itemCost = 1 << 10
)

// An inbox carries work to the session's goroutine.
type inbox struct {
	// ready has a value when there may be work.
	ready chan struct{}

	mu      sync.Mutex
	drained sync.Cond
	work    []func()
	backlog int
	closed  bool
}

func newInbox() *inbox {
	in := &inbox{ready: make(chan struct{}, 1)}
	in.drained.L = &in.mu
	return in
}

// post never blocks. After close it does nothing.
func (in *inbox) post(f func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.add(f)
}

// stream is post for output of the given size. It waits while there is a backlog.
func (in *inbox) stream(size int, f func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.backlog > maxBacklog && !in.closed {
		in.drained.Wait()
	}
	in.backlog += size + itemCost
	in.add(f)
}

func (in *inbox) add(f func()) {
	if in.closed {
		return
	}
	in.work = append(in.work, f)
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

// drain does all the work that waits.
func (in *inbox) drain() {
	in.mu.Lock()
	work := in.work
	in.work, in.backlog = nil, 0
	in.drained.Broadcast()
	in.mu.Unlock()
	for _, f := range work {
		f()
	}
}

func (in *inbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed, in.work = true, nil
	in.drained.Broadcast()
}

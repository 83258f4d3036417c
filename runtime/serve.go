package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/duty"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/server"
)

// lockPatience outlasts a [Console] that only looks whether an org is served.
const lockPatience = time.Second

// ErrServed is wrapped by the error of [Service.Add] for an org that another process
// serves.
var ErrServed = errors.New("another process serves it already")

// ServeOptions set up a [Service].
type ServeOptions struct {
	// Port is where on 127.0.0.1 the API is. The default is any that is free.
	Port int
	// Notify is told what the service does, one notice at a time for each org. That org
	// starts no run until it returns.
	Notify func(api.Notice)
}

// A Service looks after orgs without their operator. It resumes their unfinished runs,
// keeps their schedules, and wakes them for mail from other orgs. It runs each as it was
// last accepted, whatever its file says since: see [Org.Accept].
type Service struct {
	// URL is the HTTP API for all of its orgs.
	URL string
	// TokenFile holds what clients must present. It stays the same across restarts.
	TokenFile string

	host     *Host
	listener *Listener
	notify   func(api.Notice)

	serving context.Context
	stop    context.CancelFunc
	cutting context.Context
	cut     context.CancelFunc
	loops   sync.WaitGroup

	mu   sync.Mutex
	orgs []servedOrg
}

// Serve starts a service with no orgs. End it with [Service.Stop] and [Service.Wait].
func (h *Host) Serve(o ServeOptions) (*Service, error) {
	token, err := home.Token(h.home)
	if err != nil {
		return nil, err
	}
	s := &Service{TokenFile: home.TokenFile(h.home), host: h, notify: o.Notify}
	if s.notify == nil {
		s.notify = func(api.Notice) {}
	}
	if s.listener, err = listen(ListenOptions{Port: o.Port, Token: token}, s.hosted); err != nil {
		return nil, err
	}
	s.URL = s.listener.URL
	s.serving, s.stop = context.WithCancel(context.Background())
	s.cutting, s.cut = context.WithCancel(context.Background())
	return s, nil
}

func (s *Service) hosted() (hosted []server.Hosted) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.orgs {
		hosted = append(hosted, server.Hosted{Listing: *o.ward.listing.Load(), Org: o})
	}
	return hosted
}

// Add takes an org into the service's care. One that was never accepted waits for
// [Console.Reload]. Whatever goes wrong with it later is a notice, and affects no other.
func (s *Service) Add(file string) error {
	listing, err := s.host.listing(file, config.Name(file))
	if err != nil {
		return err
	}
	folder, err := home.For(s.host.home, file)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.hosted(), func(h server.Hosted) bool { return h.Listing.ID == listing.ID }) {
		return nil
	}
	lock, err := takeDuty(folder)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	w := &ward{host: s.host, console: s.host.Console(listing.File), folder: folder, notify: s.notify, runStopped: make(chan struct{}, 1)}
	w.listing.Store(&listing)
	var record duty.Record
	if err := folder.ReadDuty(&record); err != nil {
		record = duty.Record{}
		w.Tell(api.Notice{Time: time.Now(), Type: "problem", Text: "the schedule is counted from now, since its state cannot be read: " + err.Error()})
	}
	record.URL = s.URL
	loop := duty.New(w, record, time.Now, postPoll)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := cmp.Or(s.serving.Err(), w.Keep(record)); err != nil {
		return errors.Join(fmt.Errorf("%s cannot be served: %w", file, err), lock.Close())
	}
	s.orgs = append(s.orgs, servedOrg{Console: w.console, ward: w, loop: loop})
	s.loops.Go(func() { w.notifyBetweenRuns(s.serving) })
	s.loops.Go(func() { w.fetchPost(s.serving) })
	s.loops.Go(func() {
		defer lock.Close()
		loop.Run(s.serving, s.cutting.Done())
	})
	return nil
}

func takeDuty(folder home.Org) (*flock.Flock, error) {
	if err := folder.Make(); err != nil {
		return nil, noStateFolder(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(folder.DutyLock())
	_, err := lock.TryLockContext(ctx, reachInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w\n  see it with: agentrt status", ErrServed)
	}
	return lock, err
}

// Stop starts no more runs, and pauses each live one as [Run.Stop] does, to be resumed by
// the next service. It does not wait for that.
func (s *Service) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
}

// Kill is like [Service.Stop], but cuts running turns off at once.
func (s *Service) Kill() {
	s.Stop()
	s.cut()
}

// Wait returns once the service has been stopped and all its runs have paused.
func (s *Service) Wait() error {
	<-s.serving.Done()
	s.loops.Wait()
	s.cut()
	return s.listener.Close()
}

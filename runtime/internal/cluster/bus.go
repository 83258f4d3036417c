// Package cluster joins machines through NATS JetStream. No other package knows of NATS.
//
// A host calls [Bus.Place], which queues an [Offer] under a label. A [Worker] with room calls
// [Worker.Accept]. Each then holds one end of a [Placement]: named byte streams and blobs,
// which work for as long as the lease holds and never again after that.
//
// Everything that this leaves on the server is bounded in size and expires by itself, so a
// process that is killed needs nobody to clean up after it.
package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// DefaultLease lets NATS be away for about nine seconds, and has a host give up on a worker
// in little more than twenty.
const DefaultLease = 15 * time.Second

const (
	// protocol is raised when anything that crosses the server changes its meaning.
	protocol = 1
	// linger is how long the server keeps the keys and consumers of a placement that nobody uses.
	linger = time.Minute
	// requestTimeout bounds a request that no lease is waiting on.
	requestTimeout = 5 * time.Second
	// retryPause is the time between two tries of a request.
	retryPause = 100 * time.Millisecond
)

// ErrServer is wrapped by the errors that may pass if one tries again later.
var ErrServer = errors.New("the NATS server")

// Options are what [Dial] needs besides the server. The zero value is fine.
type Options struct {
	// Name is how the other side speaks of this one. The default is the machine's name.
	Name string
	// Lease is for the placements that this side offers; a worker follows the host's. A worker
	// gives up after that long without contact, and the host a third later. It is at most 30 s.
	Lease time.Duration
	// Release must be the same on a host and its workers. The default is this build's.
	Release string
	// Outage, unless it is nil, is told why the connection has dropped, and with nil that it is back.
	Outage func(error)
}

// A Bus is a connection to NATS, which comes back by itself after any outage.
type Bus struct {
	options Options
	url     string
	conn    *nats.Conn
	js      jetstream.JetStream

	mu sync.Mutex
	// line ends, and is replaced, each time that the connection drops.
	line context.Context
	drop context.CancelFunc
}

// Dial connects, and checks that the server has JetStream. Its errors are for the operator.
func Dial(ctx context.Context, server Server, options Options) (*Bus, error) {
	if err := server.Check(Key); err != nil {
		return nil, err
	}
	login, err := server.login()
	if err != nil {
		return nil, err
	}
	machine, _ := os.Hostname() // it is only a name to show
	options.Name = cmp.Or(options.Name, machine, "unnamed")
	options.Lease = min(cmp.Or(options.Lease, DefaultLease), linger/2)
	options.Release = fmt.Sprintf("%s (protocol %d)", cmp.Or(options.Release, release()), protocol)
	if options.Outage == nil {
		options.Outage = func(error) {}
	}
	b := &Bus{options: options, url: server.URL}
	b.line, b.drop = context.WithCancel(context.Background())
	b.conn, err = nats.Connect(server.URL, append(login,
		nats.Name("agentrt "+options.Name), nats.Timeout(requestTimeout), nats.PingInterval(2*time.Second), nats.MaxPingsOutstanding(3),
		nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		// Nothing is held back during an outage, to arrive when its sender has given up.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(b.dropped), nats.ReconnectHandler(func(*nats.Conn) { b.options.Outage(nil) }),
		// The default prints. What matters of these comes back as the failure of a request.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	)...)
	if err != nil {
		return nil, server.explain(err)
	}
	if b.js, err = jetstream.New(b.conn); err == nil {
		err = b.checkServer(ctx)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Bus) checkServer(ctx context.Context) error {
	var major, minor int
	version := b.conn.ConnectedServerVersion()
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && (major < 2 || major == 2 && minor < 9) {
		return fmt.Errorf("the NATS server at %s is version %s\n  upgrade it to 2.9 or later", b.url, version)
	}
	_, err := b.js.AccountInfo(ctx)
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return fmt.Errorf("the NATS server at %s offers no JetStream\n  start it with -js, and enable that for this account", b.url)
	} else if err != nil {
		return fmt.Errorf("%w\n  check that this user may publish to $JS.>", b.trouble(err))
	}
	return nil
}

// Close disconnects. Close each placement first, or its other end has to wait out the lease.
func (b *Bus) Close() { b.conn.Close() }

// release returns the version of this module, also in a program that embeds it.
func release() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if strings.HasSuffix(module.Path, "/agentrt") && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// token makes of any name one part of a subject or key. Case does not count.
func token(name string) string {
	name = strings.ToLower(name)
	if name != "" && len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return "X" + hex.EncodeToString(sum[:12])
}

func (b *Bus) dropped(conn *nats.Conn, _ error) {
	b.mu.Lock()
	b.drop()
	b.line, b.drop = context.WithCancel(context.Background())
	b.mu.Unlock()
	if !conn.IsClosed() {
		b.options.Outage(b.unreachable())
	}
}

func (b *Bus) unreachable() error { return fmt.Errorf("%w at %s cannot be reached", ErrServer, b.url) }

// attempt returns a context for requests, which also ends when the connection drops, since no
// answer will come then. Without a timeout, each request has the client's own of 5 s.
func (b *Bus) attempt(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	var cancel context.CancelFunc
	if timeout > 0 {
		ctx, cancel = context.WithTimeout(ctx, timeout)
	} else {
		ctx, cancel = context.WithCancel(ctx)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	stop := context.AfterFunc(b.line, cancel)
	return ctx, func() { stop(); cancel() }
}

// insist repeats a request, which must be safe to repeat, until it succeeds or ctx ends.
func (b *Bus) insist(ctx context.Context, timeout time.Duration, request func(context.Context) error) error {
	for {
		try, cancel := b.attempt(ctx, timeout)
		err := request(try)
		cancel()
		if err == nil || errors.Is(err, nats.ErrConnectionClosed) {
			return err
		}
		if !sleep.For(ctx, retryPause) {
			return fmt.Errorf("%w (%w)", context.Cause(ctx), b.trouble(err))
		}
	}
}

// trouble words the failure of a request, if it failed.
func (b *Bus) trouble(err error) error {
	switch {
	case err == nil:
		return nil
	case !b.conn.IsConnected():
		return b.unreachable()
	}
	return fmt.Errorf("%w at %s: %w", ErrServer, b.url, err)
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// encode is for this package's own records, which always can be.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Package sdk is the guest side of the agentrt plugin ABI, for runners written
// in Go.
//
// A plugin is a main package that calls [Register] from an init function, built
// with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o runner.wasm
//
// Reflection is slow in WebAssembly. Read JSON with github.com/tidwall/gjson and
// write it with [JSON].
//
// The interfaces that a runner implements, here and in the packages below, never gain
// a method. The structs gain optional fields, so name the fields in a literal.
package sdk

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/agentrt/agentrt/hostabi"
)

// A Runner is one adapter: its part of the manifest, and its code.
type Runner struct {
	Manifest hostabi.Runner
	// Open begins a session. It may return nil once it has reported a [hostabi.Fail].
	Open func(*Host, hostabi.Open) Session
}

// A Session turns the events of one agent into actions.
type Session interface {
	// Handle must not block, and must ignore events that it does not know. It
	// may keep the event. A [hostabi.Refused] that it cannot work around should
	// end in its [Refusal].
	Handle(hostabi.Event)
}

// Register adds runners to the module.
func Register(runners ...Runner) {
	module.runners = append(module.runners, runners...)
}

// Host collects a session's actions. The real host gets them, in order, when
// the current batch of events has been handled.
type Host struct {
	frames []byte
	seed   string
	lastID int
	failed bool
}

// Do queues an action. After a [hostabi.Fail] the session is over: it hears no
// more events, and further actions are discarded.
func (h *Host) Do(a hostabi.Action) {
	if h.failed {
		return
	}
	_, h.failed = a.(hostabi.Fail)
	h.frames = appendAction(h.frames, a)
}

// Charge reports usage in a provider's figures. If those are not plausible it reports that
// they are unknown, so that the host charges an estimate and the session goes on.
func (h *Host) Charge(u hostabi.Usage) {
	if !u.Plausible() {
		u = hostabi.Usage{Call: u.Call, Unknown: true}
	}
	h.Do(u)
}

// NewID returns an id for a process, request, timer or ask.
func (h *Host) NewID() int {
	h.lastID++
	return h.lastID
}

// NewUUID returns a version 4 UUID drawn from the session's seed, so that a
// replay gets the same one.
func (h *Host) NewUUID() string {
	sum := sha256.Sum256([]byte(h.seed + "/" + strconv.Itoa(h.NewID())))
	sum[6] = sum[6]&0x0f | 0x40
	sum[8] = sum[8]&0x3f | 0x80
	s := hex.EncodeToString(sum[:16])
	return s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
}

// WriteLine queues v for a process's input, as [JSON] and a line end.
func (h *Host) WriteLine(process int, v any) {
	h.Do(hostabi.WriteStdin{Process: process, Body: append(JSON(v), '\n')})
}

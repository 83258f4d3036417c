// Package remote runs roles on other machines. On the host a [Fleet] makes a
// [machine.Machine] of each label. At the other end a [Worker] is a [machine.Local].
//
// A role and its sub-agents share one tenancy: one placement on one worker, with one
// checkout. It lasts while any of them has a session, and a little longer. Each call is a stream of the
// placement, so package cluster sees to order, outages and leases, and once a lease is
// lost nothing more crosses in either direction.
//
// The host believes a worker only about that worker's own machine. Its files arrive as
// an agent's do, its programs' output goes through the plugin, and their model calls
// through the gateway.
package remote

import (
	"context"
	"io"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/tools"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// A method is a call that a host makes of a worker, named as its streams are. The host
// writes a Q, and the worker an answer with an A. The host cancels it by closing its
// side, and still gets the answer.
type method[Q, A any] string

type none = struct{}

// The methods of a tenancy. open must come first.
var (
	open     = method[opening, opened]("open")
	stock    = method[shipment, none]("stock")
	copyIn   = method[shipment, none]("copy")
	exchange = method[delivery, returned]("exchange")
	setUp    = method[none, string]("setup")
	handOut  = method[file, none]("handout")
	reach    = method[string, string]("reach")
)

// The methods of a station, which are those of [machine.Station].
var (
	lodge     = method[to[machine.Order], machine.Address]("lodge")
	amend     = method[to[machine.Order], none]("amend")
	start     = method[to[starting], none]("start")
	writeFile = method[to[file], none]("write")
	prepare   = method[to[toolCall], []hostabi.Operation]("prepare")
	run       = method[to[toolCall], tools.Result]("run")
	judge     = method[to[[]hostabi.Operation], policy.Verdict]("judge")
	spell     = method[to[string], string]("spell")
	refusals  = method[to[string], []string]("refusals")
	vacate    = method[to[none], vacated]("vacate")
)

// The methods of a process. That of signal says whether to kill.
var (
	wait   = method[to[none], proc.Exit]("wait")
	signal = method[to[bool], none]("signal")
)

// The streams that are not calls.
const (
	// news carries each to[machine.Activity] to the worker, and each to[machine.Notice] back.
	// A notice for 0 is for all stations.
	news = "news"
	// These begin with a process's id. One carries its input there and its output back.
	stdio, stderr = "stdio", "stderr"
	// port, before an address on the host's loopback, is a connection to that.
	port = "port/"
)

// to addresses a station or a process, by the id that the host gave it.
type to[T any] struct {
	ID   uint64
	Body T
}

type answer[A any] struct {
	Value A
	Error string         `json:",omitempty"`
	Unfit *machine.Unfit `json:",omitempty"`
}

type opening struct {
	// Order is that of the first station, whose sandbox and environment git and setup get.
	Order   machine.Order
	Outline workspace.Outline
}

type opened struct {
	Stores   workspace.Stores
	Handouts string // the folder, with a separator at its end
}

// A shipment is in the object store, unless it is empty.
type shipment struct{ ID, Blob string }

type delivery struct {
	workspace.Delivery
	Blob string
}

type returned struct {
	workspace.Return
	Blob string
}

type file struct {
	Name    string
	Content []byte
}

type starting struct {
	Process uint64
	Program machine.Program
}

type toolCall struct {
	Name string
	Args []byte
	// Room is as in [tools.Room], for a call that is run.
	Room int
}

type vacated struct {
	Peak    machine.Peak
	Problem string
	// Wanted says that other roles wait for room on the worker.
	Wanted bool
}

// put stores a pack or an archive, which may be nil, and fetch gets it at the other end.
func put(ctx context.Context, p *cluster.Placement, content io.ReadSeeker) (blob string, err error) {
	if content == nil {
		return "", nil
	}
	return p.Put(ctx, content)
}

func fetch(ctx context.Context, p *cluster.Placement, blob string) func(io.Writer) error {
	return func(w io.Writer) error {
		if blob == "" {
			return nil
		}
		return p.Take(ctx, blob, w)
	}
}

package workspace

import (
	"context"
	"io"
)

// A Worker is the host's hold on the [Outpost] of one role. Nothing that it returns is trusted.
type Worker interface {
	// Name is the same for all outposts on one machine.
	Name() string
	Open(context.Context, Outline) (Stores, error)
	Stock(ctx context.Context, head string, pack io.ReadSeeker) error
	Copy(ctx context.Context, id string, archive io.ReadSeeker) error
	// Exchange writes to back the pack that comes with its answer. Either pack may be missing.
	Exchange(ctx context.Context, d Delivery, pack io.ReadSeeker, back io.Writer) (Return, error)
	// Fail is told why the two trees can no longer be kept alike, when no caller is.
	Fail(error)
}

// An Outline is what a worker needs to know of the run's trees.
type Outline struct {
	// Head is where the run's branch is.
	Head        string
	Template    template
	Prefix      string
	Setup       string
	Copy, Ports []string
}

// Stores are what a worker holds already.
type Stores struct {
	// Head is a commit of the run's branch, with its history, and Copies identifies the
	// files of workspace.copy. Either may be empty.
	Head, Copies string
}

// An Accord is the last point at which a tree and its outpost were alike. What each has
// done since then is merged in the next exchange.
type Accord struct {
	Standing
	// Outpost identifies the outpost, and Number counts the exchanges.
	Outpost string `json:"outpost,omitempty"`
	Number  int    `json:"number,omitempty"`
}

// A Delivery is the host's half of an exchange.
type Delivery struct {
	Accord Accord
	// Now is how the host's tree stands. Base and Task are as in its ledger.
	Now        Standing
	Base, Task string
}

// A Return is how the outpost stands once it has taken a [Delivery] in.
type Return struct {
	Standing
	// Outpost is new unless the outpost went on from the delivery's accord.
	Outpost string
	// Conflicts are files that may have markers, and Nested is as in [work].
	Conflicts, Nested []string
}

package session

import (
	"context"
	"net/http"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/tools"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// Config is all that one session needs. Where it holds a function, the work is
// slow, and is done on the session's own goroutine.
type Config struct {
	Origin org.Origin

	Module *wasm.Module
	// Pool names the sessions that may share an instance.
	Pool   string
	Runner hostabi.Runner
	// Open has the settings, instructions and resume token, and as its
	// Tools those that the core answers. The session fills in the rest.
	Open hostabi.Open

	// Reached says that the provider has answered an earlier session.
	Reached bool
	// Key is the value of the provider's key, if it has one.
	Key string
	// Transport carries its requests, and those of its gateway. Nil is the default one.
	Transport http.RoundTripper
	// Secrets are cut out of all that the plugin hears and the session commits. The
	// session adds its key and tokens. It may be nil.
	Secrets *secret.Set

	// Machine runs its processes and workspace tools, as Order says.
	Machine machine.Machine
	Order   machine.Order

	// Gateway is nil unless the CLI's calls go through it.
	Gateway *Gateway

	// Tools returns those that the session runs itself, given its machine's. It may be
	// nil. notice tells the operator of any that are not to be had.
	Tools func(ctx context.Context, workspace []tools.Tool, notice func(string)) []tools.Tool
	// Withheld names tools that [Session.Reconfigure] takes away at once.
	Withheld []string
	// ServeTools is needed for a runner that is granted MCP.
	ServeTools ServeTools
	// History returns the stored conversation. It may be nil.
	History func() ([]Entry, error)
	// Conversation is what the core knows of it, and Window the tokens that the
	// model's context holds. With 0 the session does nothing to make it fit.
	Conversation org.Conversation
	Window       int
	Sizing       Sizing

	// Stall is how long a turn may go without progress, and ToolStall the same
	// while a CLI runs one of its own tools.
	Stall, ToolStall time.Duration
	// StallCoversTools puts Stall in ToolStall's place.
	StallCoversTools bool

	// Commit returns once the batch is stored and what the core has to say to it
	// has been passed to [Session.Tell]. After an error the session stops. Its
	// last batch ends with [org.Ended].
	Commit func(Batch) error
	// Explain may add to a failure what only the caller knows. It may be nil.
	Explain func(hostabi.Fail) hostabi.Fail
	// Trace is told of each step of the plugin. It may be nil.
	Trace func([]hostabi.Event, []hostabi.Action)
	// TracePrefix, unless it is empty, starts the path of a file for those steps.
	TracePrefix string
}

// ServeTools offers tools over MCP, to whoever presents the token, until stop is
// called.
type ServeTools func(offered []hostabi.Tool, call CallTool) (url, token string, stop func(), err error)

// CallTool runs a tool as the session's role. It may be called from any
// goroutine, and gives up when ctx ends.
type CallTool = func(ctx context.Context, name string, args []byte) tools.Result

// A Batch is what one step of a session has to commit, all or nothing.
type Batch struct {
	Inputs  []org.Input
	Entries []Entry
}

// Package acp drives a program that speaks version 1 of the Agent Client
// Protocol (https://agentclientprotocol.com) on its standard streams.
//
// A runner describes its program as a [Profile] and hands that to [Open]. The
// client does the rest: it starts or resumes a conversation, offers the host's
// tools over HTTP MCP, asks for permissions, tells the model why one was denied,
// takes steers and interrupts, and classes errors.
package acp

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A Profile is what the protocol leaves open about one program, set up for one
// session. Every field is optional.
type Profile struct {
	// Files are written to the private folder before the program starts.
	Files map[string][]byte
	// Spawn starts the program. The client chooses its ID.
	Spawn hostabi.Spawn
	// Extensions is the "_meta" of the client's capabilities.
	Extensions sdk.Object
	// Meta is the "_meta" of the request that starts or resumes the conversation.
	Meta sdk.Object
	// Resume is the "sessionId" by which to resume, where that is not the token.
	Resume string
	// Retell is for a program that cannot go on with a conversation that it has
	// loaded. It words each update of the loaded history, or leaves it out with "".
	// The client then starts a new conversation, whose first prompt has those words.
	Retell func(update gjson.Result) string
	// Config chooses a value for the session's config option of each category,
	// such as "model", "thought_level" or "mode". An empty value chooses nothing.
	// The session fails if the program does not offer a choice.
	Config map[string]string
	// Preface goes in front of a conversation's first prompt. It carries the
	// instructions to a program that takes no system prompt.
	Preface []byte
	// Mentions says that the program reads, unasked, each file that a prompt names
	// after an "@". A prompt that holds one is then sent as an attachment.
	Mentions bool
	// MaxPrompt is the size in bytes above which a prompt goes into a file in the
	// private folder, which the agent may read unasked. 0 sets no limit.
	MaxPrompt int

	// Tool says what a call is. The default is [ToolCall.Tool].
	Tool func(ToolCall) Tool
	// HostPrefixes are what the program puts before the name of a tool of the MCP
	// server "org". A [Tool] so named is the host's, and runs unasked.
	HostPrefixes []string
	// Denial is how the reason for a denial reaches the model.
	Denial Denial
	// ReasonKey is where [DenyInAnswer] puts it.
	ReasonKey string

	// Steer is the method that adds text to a running turn: "session/prompt", or
	// an extension that takes "sessionId" and "text".
	Steer string
	// Poll is instead the method by which the program asks for such texts, and
	// PollResult makes the answer.
	Poll       string
	PollResult func(texts []string) sdk.Object

	// Read is shown each message that arrives during a turn, before the client
	// acts on it. Model calls for which it finds no usage are charged as unknown.
	Read func(Message) Reading
	// UsagePerCall says that Read finds usage once for each model call. Otherwise
	// the client infers the calls: one for output that follows a prompt or a tool.
	UsagePerCall bool
	// Preamble is about how many tokens the program's own instructions and tools
	// add to each request. Estimates of usage start from it.
	Preamble int64
}

// Denial is a way to tell the model why a tool call was denied, for which the
// protocol has no field.
type Denial int

// The ways of denying.
const (
	// DenyThenPrompt rejects the call, and once the program has stopped gives the
	// reason in a further prompt of the same turn.
	DenyThenPrompt Denial = iota
	// DenyWithSteer sends the reason as a steer, and rejects the call.
	DenyWithSteer
	// DenyInAnswer gives the reason in the "_meta" of the rejection.
	DenyInAnswer
)

// A Message is one line from the program. The parts that it lacks are zero.
type Message struct {
	// Method and Params are those of a request or notification.
	Method string
	Params gjson.Result
	// Result or Error answers a prompt. Of prompts that overlap, only the last
	// one's result is shown.
	Result, Error gjson.Result
	// Stderr is a line of stderr, if the profile's Spawn asks for those.
	Stderr string

	// Calls counts the model calls since usage was last reported.
	Calls int
	// Silent says that the model has put out nothing since the last prompt or tool.
	Silent bool
}

// A Reading is what a profile makes of a [Message].
type Reading struct {
	// Called says that a model call has begun. From then on the client infers none.
	Called bool
	// Usage is what was used since the last report.
	Usage *hostabi.Usage
	// Fill is how full the context is, where no "usage_update" tells.
	Fill *hostabi.ContextFill
	// Fail ends the session. See [Failure].
	Fail *hostabi.Fail
	// Notice says that a notification holds the program's words and not the
	// model's. This text is logged in its place.
	Notice string
}

// Open makes the Open of an [sdk.Runner]. It calls profile once for each
// session, so the hooks may share state. An error says that the provider's
// settings cannot work, and what to change.
func Open(profile func(hostabi.Open) (Profile, error)) func(*sdk.Host, hostabi.Open) sdk.Session {
	return func(host *sdk.Host, open hostabi.Open) sdk.Session {
		p, err := profile(open)
		s := &session{host: host, open: open, profile: p, waiting: map[int64]func(response){}}
		if err != nil {
			s.fail(hostabi.FailFatal, err.Error(), "")
		} else {
			s.start()
		}
		return s
	}
}

// Package endpoint is the turn loop of an API runner.
//
// A runner describes its provider's wire format as a [Format] and calls [Open].
// The loop does the rest: it keeps the conversation valid, asks before each
// model call and settles it, runs tool calls, takes steers and interrupts, and
// classes errors. So the runner may declare the features tools, steer, interrupt,
// resume, usage and quota.
package endpoint

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

// A Format is a JSON wire format, set up for one session. Only Headers and
// Adapt are optional, as every field that is added will be.
type Format struct {
	// Token is the conversation's resume token. Its first word names the format:
	// a conversation whose token starts with another word is reported lost. The
	// loop adds words of its own, after a "|".
	Token string
	// Path follows the base URL in each request.
	Path    string
	Headers map[string]string
	// BaseURLHint tells an operator what base_url should look like, when the
	// server that it names does not seem to have this API.
	BaseURLHint string

	// Body returns what goes before and after the stored entries in a request.
	// There is at least one entry, and commas join them. Providers cache by
	// prefix, so head should never change. A maxOutput of 0 sets no cap.
	Body func(maxOutput int) (head, tail []byte)
	// Prompt and Result encode an entry. The text is never blank.
	Prompt func(text string) []byte
	Result func(toolCall, text string, isError bool) []byte
	// Bridge encodes an entry in which the model says text. It is never stored. It
	// goes before a prompt that follows no reply, for a server that demands one.
	Bridge func(text string) []byte
	// NewReader is called once for each response.
	NewReader func() Reader

	// Adapt is shown the body of a response that refuses a request as malformed.
	// If Body, with any change that it makes to Headers, will from now on avoid the
	// cause, it returns a new Token, and the loop asks for another call. Otherwise it
	// returns "", as it must in the end.
	Adapt func(refusal string) (token string)
}

// A Reader puts together the reply in one response. It is shown errors too,
// for the usage that they may carry.
type Reader interface {
	// Event takes the data of one server-sent event: valid JSON, or else a string
	// such as an end marker. It returns the text that this adds for people to
	// read, and about how many bytes of any kind it adds to the reply: 0 for an
	// event that shows no progress, such as a ping.
	Event(data gjson.Result) (text string, size int)
	// Ended reports whether the event that ends a stream has come.
	Ended() bool
	// Whole takes the body from a server that did not stream.
	Whole(body gjson.Result)
	// Reply returns what has been read.
	Reply() Reply
	// Entry encodes a reply that has text or tool calls. The calls are those of
	// Reply, in order, mended where a server would refuse to take them back.
	Entry(calls []ToolCall) []byte
	// Recast is for a reply without tool calls, whose text is nothing but calls. From
	// now on Entry takes that many, and leaves the text out.
	Recast(calls int)
}

// A Reply is what a model said in one call.
type Reply struct {
	Text      string
	ToolCalls []ToolCall
	Stop      Stop
	// Usage is what the server gave, however the reply ended. It is Unknown if that
	// is not all, and counts as such if it has no tokens. Its Call is ignored.
	Usage hostabi.Usage
}

// A ToolCall is a call as the server gave it: any field may be empty or broken.
type ToolCall struct {
	ID, Name string
	// Arguments should be the text of a JSON object.
	Arguments string
}

// Stop is why a reply ended.
type Stop int

// The reasons for which a reply ends.
const (
	StopBroken   Stop = iota // the server never finished it
	StopDone                 // it is complete, with or without tool calls
	StopLength               // it reached the output cap
	StopOverflow             // it reached the end of the context
	StopPaused               // the server wants another call to go on with it
	StopRefused              // the provider's filter ended it
)

package rehearsal

import "net/http"

// A Format is a vendor's wire format.
type Format string

// The formats that the server speaks.
const (
	Chat      Format = "chat"      // OpenAI Chat Completions
	Responses Format = "responses" // OpenAI Responses
	Messages  Format = "messages"  // Anthropic Messages
	Gemini    Format = "gemini"    // Google's generateContent
)

// Usage counts tokens. The four figures do not overlap: Input is uncached.
type Usage struct {
	Input, CacheRead, CacheWrite, Output int64
}

func (u Usage) prompt() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// A Call is one request for a reply, and what became of it. Requests to count
// tokens or list models are not calls.
type Call struct {
	Role   string
	Format Format
	Model  string
	// Heard is the user text and tool results since the model's last message.
	Heard  string
	System string
	// Tools are the offered tools, named as the request names them.
	Tools  []string
	Body   []byte
	Header http.Header

	// Rule is the number of the [[reply]] that matched, from 1, or 0 if none did.
	Rule int
	// Refused says what was wrong with a request that a vendor would reject.
	Refused string

	// The remaining fields are set once the call has ended.

	// Status is 0 if the client left before it was sent.
	Status int
	// Usage is what the reply reported, however far it got.
	Usage Usage
	// Whole says that a reply, and not an error, was sent to its end.
	Whole bool
}

// An Option changes how [Start] sets a server up.
type Option func(*Server)

// Observe has f told of each call when it has ended, which may be just after the
// client has read the last event. The server itself keeps no record of calls.
// Calls overlap, so f must be safe for concurrent use, and it must not block.
func Observe(f func(Call)) Option {
	return func(s *Server) { s.onEnd = f }
}

// ObserveStart is like [Observe], but f is told as soon as the rule is chosen,
// before any delay and before the client gets a byte.
func ObserveStart(f func(Call)) Option {
	return func(s *Server) { s.onStart = f }
}

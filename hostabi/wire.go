package hostabi

// A Wire describes a format that a CLI speaks to its base URL, in enough detail
// for the host's gateway to meter it.
//
// A field is named by its JSON keys, joined with dots. In a reply, a key that
// meets an array applies to each of its elements.
type Wire struct {
	// Name is for people.
	Name string `json:"name"`

	// Calls are the routes that cost tokens, and Free those that do not. The
	// gateway refuses all others. A route is a method and what follows the base
	// URL, in which "{model}" may stand for a model's name:
	// "POST /v1/models/{model}:generate".
	Calls []string `json:"calls"`
	Free  []string `json:"free,omitempty"`

	// Keys are the places where a client may put its key.
	Keys []WireKey `json:"keys"`
	// Model is the request's field for the model, unless the route names it.
	Model string `json:"model,omitempty"`
	// Unbounded are request fields that bring a cost which the request does not
	// show, such as a conversation kept by the server. The gateway refuses them.
	Unbounded []string `json:"unbounded,omitempty"`

	Cap   WireCap   `json:"cap"`
	Usage WireUsage `json:"usage"`

	// Content are the fields of a reply or event that hold what the model wrote.
	// Their size gives an estimate when a server reports no usage.
	Content []string `json:"content,omitempty"`
	// Final matches the event of a stream that shows the model to have finished.
	// Figures in it, or after it, are final.
	Final []WireEvent `json:"final"`
	// Last matches an event after which clients read no more. Without one, they
	// read to the end of the stream.
	Last []WireEvent `json:"last,omitempty"`
}

// A WireKey is a header that holds Prefix and then the key.
type WireKey struct {
	Header string `json:"header"`
	Prefix string `json:"prefix,omitempty"`
}

// WireCap says how a request limits its output.
type WireCap struct {
	// Fields may each hold the cap. The first is added to a request with none.
	Fields []string `json:"fields"`
	// Least is the lowest cap that a server takes.
	Least int `json:"least,omitempty"`
	// Above are fields whose value the cap must exceed.
	Above []string `json:"above,omitempty"`
	// Times are fields that ask for several answers, each up to the cap.
	Times []string `json:"times,omitempty"`
}

// WireUsage says where a reply counts its tokens. In a stream the figures are
// running totals: one that is not zero replaces the one before.
type WireUsage struct {
	// In are the fields of a reply or event that may hold the figures. The other
	// fields are named from there.
	In []string `json:"in"`

	// Input and Output are each the sum of their fields.
	Input  []string `json:"input"`
	Output []string `json:"output"`
	// CacheRead and CacheWrite list alternatives, of which the largest counts.
	CacheRead  []string `json:"cache_read,omitempty"`
	CacheWrite []string `json:"cache_write,omitempty"`
	// InputHasCache says that Input includes those two.
	InputHasCache bool `json:"input_has_cache,omitempty"`
	// Total includes all the others. What it has beyond them counts as output,
	// since some servers show reasoning nowhere else.
	Total string `json:"total,omitempty"`
	// Rounds lists such figures for each time that the model ran within the call, as when
	// the server first compacts the conversation. Their sum counts where it is the higher.
	Rounds string `json:"rounds,omitempty"`
}

// A WireEvent matches the events of a stream whose Field has a value: that
// string, if Is gives one. Without a Field, Is matches the event's whole data.
type WireEvent struct {
	Field string `json:"field,omitempty"`
	Is    string `json:"is,omitempty"`
}

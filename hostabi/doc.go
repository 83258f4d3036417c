// Package hostabi defines the boundary between the agentrt host and a runner
// plugin.
//
// A plugin is a WebAssembly module that maps a batch of [Event] values to a
// batch of [Action] values. It has no files, sockets, clock or environment:
// the host performs every action, after checking it against the [Grants] in the
// plugin's [Manifest]. A plugin never blocks, so the events of a session replay
// it exactly.
//
// A session runs from [Open] until the plugin reports [Fail] or is sent
// [Close]. Within it:
//
//   - The plugin reports [Ready] once, and is then sent a [Prompt].
//   - It answers with [TurnStarted], reports [Delivered] once the provider's
//     conversation holds the prompt, and reports [TurnEnded] when the agent
//     stops. The host sends no second Prompt before that.
//   - It always waits for something: a process, a request, a timer or an ask.
//     The host fails a session whose turn has nothing left to wake it.
//
// The plugin chooses the ids of its processes, requests, timers and asks. Each
// must be positive and unused in the session.
//
// The ABI grows by optional fields and named features. Both sides ignore fields
// that they do not know, a plugin ignores events that it does not know, and the
// host answers an action that it does not know with [Refused].
package hostabi

// The functions that a module exports. A result of "pointer and length" is one
// i64 with the pointer in its high half. The memory that it names must stay
// valid until the next call.
const (
	// ExportVersion takes and returns nothing. Its name is the ABI's version.
	ExportVersion = "agentrt_abi_v1"
	// ExportDescribe returns the pointer and length of the JSON [Manifest].
	ExportDescribe = "agentrt_describe"
	// ExportBuffer takes a size and returns a pointer to that many bytes, which
	// the host fills with event frames.
	ExportBuffer = "agentrt_buffer"
	// ExportStep takes the number of bytes filled, and returns the pointer and
	// length of the resulting action frames.
	ExportStep = "agentrt_step"
)

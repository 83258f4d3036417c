package claude

import (
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

const (
	// longestMessage takes up to half of a context of 200,000 tokens. The CLI
	// cannot compact a single message, and so refuses one that overflows.
	longestMessage = 256 << 10
	excerptSize    = 8 << 10
	spillPrefix    = "message-"
)

// spill puts a long message in a file, and returns what to send in its place.
func (s *session) spill(uuid string, text []byte) []byte {
	s.host.Do(hostabi.WriteFile{Path: spillPrefix + uuid, Body: text})
	return []byte("This message has " + strconv.Itoa(len(text)) + " bytes, too many to show. It is in the file\n" +
		privatePath(s.open, spillPrefix+uuid) + "\nRead that in parts. If its lines are too long for Read, Grep with -o for .{1,400} " +
		"pages through them. It begins:\n\n" + strings.ToValidUTF8(string(text[:excerptSize]), ""))
}

// readsSpill reports whether op only reads what was too long to show the agent:
// a message, or a tool's output that the CLI saved with the conversation. Both
// lie outside the workspace, where the policy would withhold them.
func (s *session) readsSpill(op hostabi.Operation) bool {
	name, found := strings.CutPrefix(op.Target, privatePath(s.open, spillPrefix))
	if sep := separator(s.open); !found && s.token != "" {
		_, name, found = strings.Cut(op.Target, sep+s.token+sep+"tool-results"+sep)
	}
	return op.Kind == hostabi.OpRead && found && !strings.ContainsAny(name, `/\`) && !strings.Contains(name, "..")
}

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
		s.spillPath() + uuid + "\nRead that in parts. If its lines are too long for Read, Grep with -o for .{1,400} " +
		"pages through them. It begins:\n\n" + strings.ToValidUTF8(string(text[:excerptSize]), ""))
}

// spillPath is the path of such a file, up to its uuid.
func (s *session) spillPath() string {
	if s.open.OS == "windows" {
		return s.open.Private + `\` + spillPrefix
	}
	return s.open.Private + "/" + spillPrefix
}

// readsSpill reports whether op only reads a message that this or an earlier
// session spilled. That is the agent's own mail, which no policy withholds.
func (s *session) readsSpill(op hostabi.Operation) bool {
	uuid, inside := strings.CutPrefix(op.Target, s.spillPath())
	return op.Kind == hostabi.OpRead && inside && strings.Trim(uuid, "0123456789abcdef-") == ""
}

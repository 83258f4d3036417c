package gateway

import (
	"bytes"
	"strings"
)

// shortestKey keeps a placeholder such as "none", which local servers take for a
// key, from being cut out of ordinary text.
const shortestKey = 12

func redact(b []byte, key string) []byte {
	if len(key) < shortestKey || !bytes.Contains(b, []byte(key)) {
		return b
	}
	return bytes.ReplaceAll(b, []byte(key), []byte("[redacted]"))
}

// clearOfKey is how much of b can be redacted without knowing what follows: all
// but an ending that might be the start of the key.
func clearOfKey(b []byte, key string) int {
	if len(key) < shortestKey {
		return len(b)
	}
	from := max(0, len(b)-len(key)+1)
	if last := bytes.LastIndex(b, []byte(key)); last >= 0 {
		from = max(from, last+len(key))
	}
	for ; from < len(b); from++ {
		if b[from] == key[0] && strings.HasPrefix(key, string(b[from:])) {
			break
		}
	}
	return from
}

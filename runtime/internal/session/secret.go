package session

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

const (
	redacted = "[redacted]"
	// shortestKey keeps a placeholder such as "none" or "ollama", which local
	// servers take for a key, from being cut out of ordinary text.
	shortestKey = 12
)

// secret returns the value of a secret that the manifest asks for.
func (s *Session) secret(name string) (string, error) {
	switch {
	case name != hostabi.SecretAPIKey || s.cfg.Runner.Key == nil:
		return "", fmt.Errorf("the manifest does not ask for the secret %q", name)
	case s.gate != nil:
		return s.gate.token, nil
	case s.cfg.Key == "":
		return "", fmt.Errorf("the secret %q has no value", name)
	}
	return s.cfg.Key, nil
}

// redact returns a copy of b without the key, for the plugin to see.
func (s *Session) redact(b []byte) []byte {
	if len(s.cfg.Key) < shortestKey {
		return bytes.Clone(b)
	}
	return bytes.ReplaceAll(b, []byte(s.cfg.Key), []byte(redacted))
}

func (s *Session) redactString(text string) string {
	if len(s.cfg.Key) < shortestKey {
		return text
	}
	return strings.ReplaceAll(text, s.cfg.Key, redacted)
}

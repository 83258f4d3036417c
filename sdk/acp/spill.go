package acp

import (
	"path"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// promptFolder holds the prompts that were too long to send.
const promptFolder = "prompts"

// fit returns the text of a prompt, or if that is too long, where to read it.
func (s *session) fit(text []byte) string {
	if s.profile.MaxPrompt == 0 || len(text) <= s.profile.MaxPrompt {
		return string(text)
	}
	file := promptFolder + "/" + s.host.NewUUID() + ".txt"
	s.host.Do(hostabi.WriteFile{Path: file, Body: text})
	return "Your next message has " + strconv.Itoa(len(text)) + " bytes, too many to show here. " +
		"Read it, in parts, from this file and act on it: " + s.open.Private + "/" + file
}

// readsPrompt reports whether a call does nothing but read such a file, which
// lies outside the workspace and so beyond what a policy allows.
func (s *session) readsPrompt(tool Tool) bool {
	if len(tool.Operations) != 1 || tool.Operations[0].Kind != hostabi.OpRead {
		return false
	}
	clean := func(p string) string {
		if s.open.OS == "windows" {
			p = strings.ReplaceAll(p, `\`, "/")
		}
		return path.Clean(p)
	}
	return path.Dir(clean(tool.Operations[0].Target)) == clean(s.open.Private+"/"+promptFolder)
}

package endpoint

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentrt/agentrt/hostabi"
)

// A result of more than longResult bytes gets a short form: its two ends.
const (
	longResult = 2048
	shortStart = 512
	shortEnd   = 256
)

// tokenSeparator parts the format's share of a resume token from the order's.
const tokenSeparator = " | "

func (s *session) append(entry hostabi.Append) {
	s.order.note(s.entries, entry)
	s.remember()
	s.host.Do(entry)
	s.entries++
}

// remember reports the resume token, if it has changed.
func (s *session) remember() {
	if token := s.format.Token + tokenSeparator + s.order.String(); token != s.open.Resume {
		s.open.Resume = token
		s.host.Do(hostabi.ResumeToken{Token: token})
	}
}

func (s *session) appendPrompt(text string) {
	if !blank(text) {
		s.append(hostabi.Append{Kind: hostabi.EntryPrompt, Body: s.format.Prompt(text)})
	}
}

func (s *session) appendResult(toolCall, text string, isError bool) {
	if blank(text) {
		text = "(no output)"
	}
	entry := hostabi.Append{
		Kind: hostabi.EntryResult, ToolCalls: []string{toolCall}, Body: s.format.Result(toolCall, text, isError),
	}
	if len(text) > longResult {
		start, end := runeStart(text, shortStart), runeStart(text, len(text)-shortEnd)
		short := text[:start] + "\n[" + strconv.Itoa(end-start) + " bytes left out to save context]\n" + text[end:]
		entry.Short = string(s.format.Result(toolCall, short, isError))
	}
	s.append(entry)
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// runeStart moves i back to the start of the character that it is in.
func runeStart(text string, i int) int {
	for least := i - utf8.UTFMax + 1; i > least && !utf8.RuneStart(text[i]); {
		i--
	}
	return i
}

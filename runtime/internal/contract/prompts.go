package contract

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// Two exchanges that many cases use.
const (
	firstPrompt, firstAnswer   = "first-question", "first-answer"
	secondPrompt, secondAnswer = "second-question", "second-answer"
)

var first, second = says(firstPrompt, firstAnswer), says(secondPrompt, secondAnswer)

// requireMemory checks that the latest request holds the first exchange exactly
// if the runner claims to keep a conversation.
func (t *trial) requireMemory() {
	call := t.lastCall()
	kept := holds(call, firstPrompt) && holds(call, firstAnswer)
	require(kept == t.remembers(), "the conversation was kept: %t; the manifest says: %t", kept, t.remembers())
}

func takesTurns(t *trial) {
	t.script(second, first)
	u := t.ask(firstPrompt, firstAnswer)
	call := t.lastCall()
	require(holds(call, instructions), "the instructions did not reach the model")
	if model := t.settings().Model; model != "" {
		require(call.Model == model, "the request is for model %q, and not %q", call.Model, model)
	}
	if t.key != "" {
		require(presents(call, t.key), "the key did not reach the server")
	}
	if !t.toolless() {
		require(strings.TrimSpace(u.said()) == firstAnswer, "the agent's text is %q, and not just %q", u.said(), firstAnswer)
	}

	u = t.ask(secondPrompt, secondAnswer)
	require(!strings.Contains(u.said(), firstAnswer), "the second turn repeats the text of the first")
	require(holds(t.lastCall(), instructions), "the instructions are missing from the second turn")
	t.requireMemory()
}

func passesEffort(t *trial) {
	if !t.honours(hostabi.SettingEffort) {
		t.requireReported(`effort = "low"`, "effort")
		return
	}
	t.script(first)
	t.effort = "low"
	t.ask(firstPrompt, firstAnswer)
	low, err := new(regex.Budget).Compile(cmp.Or(t.LowEffort, `(?i)(effort|level)":\s*"low"`))
	check(err)
	require(low.Match(t.lastCall().Body), "the request does not match %s", low)
}

func takesPromptsAsText(t *trial) {
	const command, mention = "/clear the-decks", "look-at @" + mentioned + " please"
	t.script(says("look-at", "a-mention"), says(command, "a-command"), first)
	t.ask(firstPrompt, firstAnswer)
	t.ask(command, "a-command")
	t.requireMemory()
	t.ask(mention, "a-mention")
	require(strings.Contains(t.lastCall().Heard, mentioned), "the mention of %s did not reach the model", mentioned)
	require(!anyHolds(t.begun.all(), mentionedText), "a mention made the runner read %s without asking", mentioned)
}

func takesLongPrompt(t *trial) {
	const opening = "here-it-begins"
	prompt := opening + "\n" + strings.Repeat(recording.Filler, 1<<20/len(recording.Filler)+1) + "\nhere-it-ends"
	replies := []reply{says(opening, "seen-the-opening")}
	if t.Read != nil {
		replies = slices.Insert(replies, 0, reply{Matches: `open-the-file <(.+)>`, Call: []ToolCall{t.Read("${1}")}})
	}
	t.script(replies...)

	u := t.ask(prompt, "")
	if slices.ContainsFunc(u.calls(), func(c rehearsal.Call) bool { return strings.Contains(c.Heard, prompt) }) {
		return
	}
	file := t.fileHolding(prompt)
	require(file != "", "the prompt reached neither the model nor a file in the private folder whole")
	require(anyHolds(u.calls(), file), "the model was not told of %s", file)
	if t.Read == nil {
		check(Unsaid("read"))
	}
	t.ask("open-the-file <"+file+">", "seen-the-opening")
}

// fileHolding returns a file in the private folder that holds text, or "".
func (t *trial) fileHolding(text string) (file string) {
	check(filepath.WalkDir(t.private(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(contents(path), text) &&
			(file == "" || anyHolds(t.begun.all(), path)) {
			file = path
		}
		return err
	}))
	return file
}

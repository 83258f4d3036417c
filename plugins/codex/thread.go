package codex

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// hostNamespace holds the host's tools, and nothing else.
const hostNamespace = "org"

// A thread is Codex's name for a conversation.
type thread struct {
	id string
	// folder is the workspace, as Codex spells it.
	folder string
	// settings override the user's and the repository's.
	settings sdk.Object
	// lendsShell says that the runner's shell tool stands in for Codex's.
	lendsShell bool
	// token is the resume token, until it has been reported.
	token string
}

func (s *session) openThread() {
	params := sdk.Object{
		// Only "untrusted" asks about every command and patch. Codex's sandbox is off,
		// since the host's surrounds the whole process.
		"approvalPolicy": "untrusted", "approvalsReviewer": "user", "sandbox": "danger-full-access",
		"developerInstructions": s.open.Body, "config": s.thread.settings,
	}
	if s.open.Model != "" {
		params["model"] = s.open.Model
	}
	if s.open.Resume != "" {
		s.resumeThread(params)
		return
	}
	// The thread takes the process's folder. Naming it here would make Codex mark
	// it as trusted in the user's config.toml.
	params["dynamicTools"], params["experimentalRawEvents"] = s.tools(), true
	s.must("thread/start", params, s.ready)
}

// resumeThread copes with a thread's keeping the tools and instructions that it
// began with, which is why a token has their digests after the thread's id.
func (s *session) resumeThread(params sdk.Object) {
	id, digests, _ := strings.Cut(s.open.Resume, "/")
	tools, instructions, _ := strings.Cut(digests, "/")
	params["threadId"], params["cwd"], params["excludeTurns"] = id, s.open.Workspace, true
	s.must("thread/resume", params, func(result gjson.Result) {
		switch {
		case tools != digest(sdk.JSON(s.tools())):
			s.host.Do(hostabi.Fail{
				Class: hostabi.FailConversationLost, Message: "the agent's tools have changed, and codex cannot change those of a conversation",
			})
		case instructions != digest(s.open.Body):
			update := "These instructions replace the ones that you were given for this role:\n\n" + string(s.open.Body)
			s.inject(id, "developer", update, func() { s.ready(result) })
		default:
			s.ready(result)
		}
	})
}

func (s *session) ready(result gjson.Result) {
	if result.Get("approvalPolicy").Str != "untrusted" || result.Get("approvalsReviewer").Str != "user" {
		s.host.Do(hostabi.Fail{
			Class: hostabi.FailFatal, Message: "codex would not ask before it runs commands, so the policy could not hold",
			Hint: `its managed requirements must allow the approval policy "untrusted" and the reviewer "user"`,
		})
		return
	}
	s.thread.id, s.thread.folder = result.Get("thread.id").Str, result.Get("cwd").Str
	s.thread.token = s.thread.id + "/" + digest(sdk.JSON(s.tools())) + "/" + digest(s.open.Body)
	s.host.Do(hostabi.Ready{})
}

// saved is called once the thread holds a prompt. Until then Codex has not
// written it to disk.
func (s *session) saved() {
	if s.thread.token != "" {
		s.host.Do(hostabi.ResumeToken{Token: s.thread.token})
		s.thread.token = ""
	}
}

// inject adds a message to a thread. The model reads it at its next call.
func (s *session) inject(thread, role, text string, then func()) {
	item := sdk.Object{"type": "message", "role": role, "content": []sdk.Object{{"type": "input_text", "text": text}}}
	s.must("thread/inject_items", sdk.Object{"threadId": thread, "items": []sdk.Object{item}}, func(gjson.Result) { then() })
}

func (s *session) tools() []sdk.Object {
	var all, hosted []sdk.Object
	for _, t := range s.open.Tools {
		hosted = append(hosted, function(t.Name, t.Description, sdk.Raw(t.Schema)))
	}
	if len(hosted) > 0 {
		all = append(all, sdk.Object{"type": "namespace", "name": hostNamespace, "description": "The tools of your team.", "tools": hosted})
	}
	if s.thread.lendsShell {
		all = append(all, function(shellTool, shellDescription, shellSchema))
	}
	return all
}

func function(name, description string, schema sdk.Raw) sdk.Object {
	return sdk.Object{"type": "function", "name": name, "description": description, "inputSchema": schema}
}

func digest(b []byte) string {
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:8])
}

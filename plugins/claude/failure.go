package claude

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

const versionHint = "this runner was tested with Claude Code " + tested + "; update yours with: " + install

const (
	// quickRetries of a failing server take the CLI under two seconds, which is
	// cheaper than a new session. Its full ten take three minutes.
	quickRetries = 2
	// resultWaitMS is how long a failing session waits to hear what its turn cost.
	resultWaitMS = 3000
)

// trouble is what the CLI has said of a failure ahead of its result.
type trouble struct {
	// kind is the CLI's name for the latest error.
	kind string
	// exhausted says that the subscription's allowance is used up, until resetsAt.
	exhausted bool
	resetsAt  int64
	// verdict is the failure with which the session is to end.
	verdict hostabi.Fail
}

func (t *trouble) decided() bool { return t.verdict.Class != "" }

var classByKind = map[string]hostabi.FailureClass{
	"authentication_failed":  hostabi.FailAuth,
	"oauth_org_not_allowed":  hostabi.FailAuth,
	"account_on_hold":        hostabi.FailAuth,
	"verification_required":  hostabi.FailAuth,
	"cloud_credential_error": hostabi.FailAuth,
	"billing_error":          hostabi.FailQuota,
	"rate_limit":             hostabi.FailRateLimit,
	"overloaded":             hostabi.FailTransient,
	"server_error":           hostabi.FailTransient,
	"invalid_request":        hostabi.FailFatal,
	"model_not_found":        hostabi.FailFatal,
	"max_output_tokens":      hostabi.FailFatal,
}

func classify(kind string, status int64) hostabi.FailureClass {
	switch {
	case status == 402:
		return hostabi.FailQuota
	case status == 413:
		return hostabi.FailOverflow
	case classByKind[kind] != "":
		return classByKind[kind]
	case status == 401, status == 403:
		return hostabi.FailAuth
	case status == 429:
		return hostabi.FailRateLimit
	case status/100 == 4 && status != 408 && status != 409:
		return hostabi.FailFatal
	}
	return hostabi.FailTransient
}

// readLimit takes the state of a subscription's allowance.
func (s *session) readLimit(info gjson.Result) {
	s.trouble.exhausted = info.Get("status").Str == "rejected" && !info.Get("isUsingOverage").Bool()
	s.trouble.resetsAt = info.Get("resetsAt").Int()
}

// readRetry decides whether the CLI may make a failed call again.
func (s *session) readRetry(retry gjson.Result) {
	kind, status, attempt := retry.Get("error").Str, retry.Get("error_status").Int(), retry.Get("attempt").Int()
	server := cmp.Or(s.open.BaseURL, "its server")
	f := hostabi.Fail{
		Class:   classify(kind, status),
		Message: "Claude Code got status " + strconv.FormatInt(status, 10) + " from " + server + ": " + strings.ReplaceAll(kind, "_", " "),
	}
	if status == 0 {
		f.Message = "Claude Code got no answer from " + server
		if f.Class == hostabi.FailTransient && !retry.Get("no_response").Exists() {
			f.Class = hostabi.FailUnreachable
		}
	}
	switch f.Class {
	case hostabi.FailAuth:
		if usesLogin(s.open) && attempt == 1 {
			return // an expired token is refreshed only after it has been refused
		}
	case hostabi.FailTransient, hostabi.FailUnreachable:
		if attempt <= quickRetries {
			return
		}
	case hostabi.FailRateLimit:
		f.RetryAfterMS = retry.Get("retry_delay_ms").Int()
	}
	s.giveUp(s.explain(f, kind))
}

// giveUp ends the session by way of an interrupt, because only a result tells
// what the turn has cost so far.
func (s *session) giveUp(f hostabi.Fail) {
	if !s.trouble.decided() {
		s.trouble.verdict = f
		s.interrupt()
		s.host.Do(hostabi.SetTimer{ID: s.host.NewID(), AfterMS: resultWaitMS})
	}
}

// resultFailure reads a result, whose subtype is "success" even after an error.
func (s *session) resultFailure(result gjson.Result) (f hostabi.Fail, failed bool) {
	kind, reason := s.trouble.kind, result.Get("terminal_reason").Str
	s.trouble.kind = ""
	if s.trouble.decided() {
		return s.trouble.verdict, true
	}
	if !result.Get("is_error").Bool() || s.phase == interrupting && strings.HasPrefix(reason, "aborted") {
		return f, false
	}
	text := cmp.Or(result.Get("result").Str, result.Get("errors.0").Str, reason, result.Get("subtype").Str)
	status := result.Get("api_error_status").Int()
	f = hostabi.Fail{Class: classify(kind, status), Message: "Claude Code: " + text}
	switch {
	case reason == "prompt_too_long", reason == "blocking_limit", reason == "rapid_refill_breaker":
		f.Class = hostabi.FailOverflow
	case s.phase == starting && strings.HasPrefix(text, "No conversation found"):
		f.Class = hostabi.FailConversationLost
	case status == 400 && strings.Contains(text, "API usage limits"):
		f.Class = hostabi.FailQuota
	case kind == "" && status == 0:
		f.Class = hostabi.FailCrash
	}
	return s.explain(f, kind), true
}

// explain adds what this session knows about a failed call.
func (s *session) explain(f hostabi.Fail, kind string) hostabi.Fail {
	switch {
	case f.Class == hostabi.FailRateLimit && s.trouble.exhausted:
		f.Class, f.RetryAfterMS, f.RetryAtUnix = hostabi.FailQuota, 0, s.trouble.resetsAt
	case f.Class == hostabi.FailAuth && usesLogin(s.open):
		f.Hint = "sign in with: " + signIn
	case f.Class == hostabi.FailAuth && !s.open.HasKey:
		f.Hint = "no key was sent to base_url: set api_key_env to the name of the variable that holds one"
	case kind == "model_not_found":
		f.Hint = "check this provider's model and base_url"
	case kind == "max_output_tokens":
		f.Hint = "raise this provider's max_output"
	}
	return f
}

func (s *session) exitFailure(exit hostabi.Exit) hostabi.Fail {
	if s.trouble.decided() {
		return s.trouble.verdict
	}
	f := hostabi.Fail{Class: hostabi.FailCrash, Message: "Claude Code ended unexpectedly (" + exit.Status + ")"}
	stderr := string(exit.Body)
	if stderr != "" {
		f.Message += ": " + stderr
	}
	if s.phase == starting && strings.HasPrefix(stderr, "error: ") && strings.Contains(stderr, "option '--") {
		f.Class, f.Hint = hostabi.FailFatal, versionHint
	}
	return f
}

package session

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/grant"
)

// A plugin may have this many of each thing at once.
const (
	maxProcesses = 8
	maxRequests  = 8
	maxTimers    = 64
	maxAsks      = 1024
)

// A plugin may cause this many of each in a session. Past that, refusals end the
// session and log lines are left out.
const (
	maxRefusals = 100
	maxLogs     = 1000
)

var errClosing = errors.New("the session is closing")

// perform does what an action asks, or refuses it.
func (s *Session) perform(action hostabi.Action) {
	err := s.scope().Check(action)
	if err == nil {
		err = s.attempt(action)
	}
	if err != nil && s.phase < closing {
		s.refuse(action, idOf(action), err)
	}
}

func (s *Session) scope() grant.Scope {
	return grant.Scope{Runner: s.cfg.Runner, BaseURL: s.cfg.Open.BaseURL, HasKey: s.key() != ""}
}

// attempt performs an action that the manifest allows.
func (s *Session) attempt(action hostabi.Action) error {
	switch a := action.(type) {
	case hostabi.Spawn:
		return s.spawn(a)
	case hostabi.WriteStdin:
		return s.writeStdin(a)
	case hostabi.CloseStdin:
		s.closeStdin(a.Process)
	case hostabi.Kill:
		s.kill(a.Process)
	case hostabi.WriteFile:
		// At once, so that the file is there for a process spawned in the same step.
		return s.berth.WriteFile(a.Path, a.Body)
	case hostabi.Request:
		return s.request(a)
	case hostabi.Cancel:
		s.cancelRequest(a.Request)
	case hostabi.Append:
		s.append(a)
	case hostabi.SetTimer:
		return s.setTimer(a)
	case hostabi.AskCall:
		return s.askCall(a)
	case hostabi.AskTool:
		return s.askTool(a)
	case hostabi.AskPermission:
		return s.askPermission(a)
	case hostabi.Withdraw:
		s.withdraw(a.Ask)
	case hostabi.Usage:
		return s.usage(a)
	case hostabi.Log:
		s.notice(string(a.Body))
	case hostabi.Fail:
		s.fail(knownClass(a))
	case hostabi.UnknownAction:
		return errors.New("this host does not know that action")
	default:
		s.follow(a)
	}
	return nil
}

// idOf returns the id by which a refusal names an action, or 0.
func idOf(action hostabi.Action) int {
	if id := reflect.ValueOf(action).FieldByName("ID"); id.CanInt() {
		return int(id.Int())
	}
	return 0
}

func knownClass(f hostabi.Fail) hostabi.Fail {
	switch f.Class {
	case hostabi.FailAuth, hostabi.FailQuota, hostabi.FailRateLimit, hostabi.FailOverflow, hostabi.FailConversationLost,
		hostabi.FailUnreachable, hostabi.FailTransient, hostabi.FailCrash:
	default:
		f.Class = hostabi.FailFatal
	}
	return f
}

func (s *Session) refuse(a hostabi.Action, id int, why error) {
	reason := s.cfg.Secrets.String(why.Error())
	if s.refusals++; s.refusals > maxRefusals {
		s.fail(hostabi.Fail{
			Class:   hostabi.FailCrash,
			Message: fmt.Sprintf("runner %s went on after %d refused actions, the last because %s", s.cfg.Runner.Name, maxRefusals, reason),
		})
		return
	}
	s.notice(fmt.Sprintf("refused the action %q of runner %s: %s", a.ActionType(), s.cfg.Runner.Name, reason))
	s.send(hostabi.Refused{Action: a.ActionType(), ID: id, Reason: reason})
}

// notice journals a line for the operator.
func (s *Session) notice(line string) {
	if s.logs++; s.logs == maxLogs {
		line = "further log lines of this session are left out"
	}
	if s.logs <= maxLogs {
		s.report(hostabi.Log{Body: []byte(line)})
	}
}

// checkNew decides whether the plugin may have another of something, under id.
func checkNew[V any](s *Session, existing map[int]V, id, limit int) error {
	_, taken := existing[id]
	switch {
	case s.phase >= closing:
		return errClosing
	case id <= 0 || taken:
		return fmt.Errorf("the id %d is not a new positive number", id)
	case len(existing) >= limit:
		return fmt.Errorf("a session may have %d of these at once", limit)
	}
	return nil
}

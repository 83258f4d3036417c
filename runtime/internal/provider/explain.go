package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/network"
)

// Explain puts a failure in the operator's terms: which provider it was, and
// what to do next.
func (a Access) Explain(f hostabi.Fail) hostabi.Fail {
	var cause, hint string
	switch f.Class {
	case hostabi.FailAuth:
		cause, hint = a.explainRefusal()
		if a.Billing != Scripted {
			f.Hint = "" // only the host knows where the credential came from
		}
	case hostabi.FailUnreachable:
		cause, hint = "cannot be reached", "check the network"
		if u, err := url.Parse(a.Endpoint()); err == nil && u.Host != "" && a.Billing != Scripted {
			cause += " at " + u.Scheme + "://" + u.Host + u.Path
			hint = "check that the server is running, and that base_url is right"
		}
	case hostabi.FailQuota:
		cause, hint = "is out of credit or quota", "add credit, or wait until the quota is renewed"
	case hostabi.FailRateLimit:
		cause = "is rate-limited"
	case hostabi.FailTransient:
		cause, hint = "failed", "try again once the provider has recovered"
	case hostabi.FailFatal:
		cause, hint = "failed", "check the settings of provider "+a.Name+" at "+a.Place.String()
	default:
		return f
	}
	f.Message, f.Hint = fmt.Sprintf("provider %s %s: %s", a.Name, cause, f.Message), cmp.Or(f.Hint, hint)
	return f
}

func (a Access) explainRefusal() (cause, hint string) {
	if len(a.KeyCommand) > 0 {
		return "refused the key that its api_key_command prints", "check that the command prints a key for this server, and that api_key_header is right"
	}
	if a.Billing == NoKey && len(a.HeadersEnv) > 0 {
		return "refused its request", "check the values of " + strings.Join(slices.Sorted(maps.Values(a.HeadersEnv)), " and ") + "; if it wants a key too, name that in api_key_env"
	}
	switch a.Billing {
	case BilledToKey:
		return "refused the key in " + a.KeyEnv, "put a valid key in " + a.KeyEnv
	case BilledToLogin:
		return "is not signed in, or its login was refused", "sign in with: " + a.Runner.Login.Fix
	case Scripted:
		return "refused the key, as its script says", "take the error out of " + a.Script
	}
	return "wants a key, and was given none", "name the variable that holds it in api_key_env, for the provider at " + a.Place.String()
}

// Explain is [Access.Explain] with what only the link has seen: to a runner, a key
// command that fails and a certificate that is not trusted are both a server that is
// not there.
func (l *Link) Explain(f hostabi.Fail) hostabi.Fail {
	f = l.access.Explain(f)
	trouble := l.trouble.Load()
	if trouble == nil {
		return f
	}
	if failure, is := errors.AsType[*keyFailure](*trouble); is && (f.Class == hostabi.FailUnreachable || f.Class == hostabi.FailAuth) {
		f.Message, f.Hint = fmt.Sprintf("provider %s has no valid key: %v", l.access.Name, failure), failure.hint
	}
	f.Hint = cmp.Or(network.Advice(*trouble), f.Hint)
	return f
}

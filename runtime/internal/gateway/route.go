package gateway

import (
	"crypto/subtle"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// A route is what a request's method, path and token amount to.
type route struct {
	wire *hostabi.Wire
	path string
	free bool
	// model is empty unless the path names it.
	model string
	// key is where the client put its token.
	key hostabi.WireKey
}

// modelName leaves out whatever could make a server read a path as another.
var modelName = regexp.MustCompile(`^\w[\w.@-]*$`)

func (s *session) find(r *http.Request, relative string) (route, *refusal) {
	asked, refused := r.Method+" "+relative, errToken
	for i := range s.Wires {
		wire := &s.Wires[i]
		at := slices.IndexFunc(wire.Keys, func(k hostabi.WireKey) bool {
			return subtle.ConstantTimeCompare([]byte(r.Header.Get(k.Header)), []byte(k.Prefix+s.token)) == 1
		})
		if at < 0 {
			continue
		}
		for n, pattern := range slices.Concat(wire.Calls, wire.Free) {
			if model, ok := match(pattern, asked); ok && path.Clean(relative) == relative {
				return route{wire: wire, path: relative, free: n >= len(wire.Calls), model: model, key: wire.Keys[at]}, nil
			}
		}
		refused = refuse(http.StatusNotFound, "%s is not passed on, because the runner's manifest does not say how to meter it", asked)
	}
	return route{}, refused
}

func match(pattern, asked string) (model string, ok bool) {
	before, after, hasModel := strings.Cut(pattern, "{model}")
	if !hasModel {
		return "", pattern == asked
	}
	model, starts := strings.CutPrefix(asked, before)
	model, ends := strings.CutSuffix(model, after)
	return model, starts && ends && modelName.MatchString(model)
}

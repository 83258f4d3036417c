package codex

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/sdk"
)

// A server is the app server's process. It speaks JSON-RPC, one message a line,
// without the "jsonrpc" field.
type server struct {
	host    *sdk.Host
	process int
	waiting map[int]func(response)
}

// A response has either a result or an error.
type response struct {
	result, err gjson.Result
}

func (r response) failed() bool    { return r.err.Exists() }
func (r response) problem() string { return r.err.Get("message").Str }

// A request is the id of one that the server has made, as it wrote it.
type request sdk.Raw

// call sends a request, whose response goes to then unless that is nil.
func (s *server) call(method string, params sdk.Object, then func(response)) {
	id := s.host.NewID()
	if then != nil {
		s.waiting[id] = then
	}
	s.host.WriteLine(s.process, sdk.Object{"id": id, "method": method, "params": params})
}

func (s *server) responded(id int, r response) {
	if then := s.waiting[id]; then != nil {
		delete(s.waiting, id)
		then(r)
	}
}

func (s *server) notify(method string) { s.host.WriteLine(s.process, sdk.Object{"method": method}) }

func (s *server) answer(to request, result sdk.Object) {
	s.host.WriteLine(s.process, sdk.Object{"id": sdk.Raw(to), "result": result})
}

func (s *server) reject(to request, why string) {
	const methodNotFound = -32601
	s.host.WriteLine(s.process, sdk.Object{"id": sdk.Raw(to), "error": sdk.Object{"code": methodNotFound, "message": why}})
}

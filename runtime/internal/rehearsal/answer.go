package rehearsal

import (
	"context"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// answer serves one call.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, d dialect) {
	body, refused := readBody(w, r)
	req := &request{size: len(body)}
	if refused == nil {
		if err := d.read(gjson.ParseBytes(body), req); err != nil {
			refused = refusal(http.StatusBadRequest, err)
		}
	}
	req.listen()
	call := Call{
		Role: r.PathValue("role"), Format: d.format(), Model: req.model,
		Heard: req.heard, System: req.system(), Tools: req.toolNames(),
		Body: body, Header: r.Header,
	}
	chosen := &rule{fault: refused}
	if refused == nil {
		chosen = s.choose(call.Role, req)
		call.Rule = chosen.number
	} else {
		call.Refused = refused.message
	}
	s.onStart(call)
	defer func() { s.onEnd(call) }()

	if !sleep.For(r.Context(), chosen.delay) {
		return
	}
	switch f := chosen.fault; {
	case f.isError() && (!f.inStream || !req.stream):
		call.Status = sendFault(w, d, f)
	case req.stream:
		s.sendStream(r.Context(), w, d, chosen, chosen.reply(req, d.format()), &call)
	case sleep.For(r.Context(), chosen.stall):
		s.sendWhole(w, d, chosen, chosen.reply(req, d.format()), &call)
	}
}

func (s *Server) sendWhole(w http.ResponseWriter, d dialect, chosen *rule, reply *reply, call *Call) {
	call.Status = http.StatusOK
	if chosen.fault.is(cut) {
		sendHalf(w, d.whole(reply))
		return
	}
	s.report(call, reply.usage)
	call.Whole = sendJSON(w, http.StatusOK, d.whole(reply))
}

func (s *Server) sendStream(ctx context.Context, w http.ResponseWriter, d dialect, chosen *rule, reply *reply, call *Call) {
	events := d.stream(reply)
	broken := chosen.fault.isError() || chosen.fault.is(cut)
	if broken {
		events = events[:breakPoint(events)]
	}
	stallAfter := stallPoint(events)
	if chosen.fault.isError() {
		events = append(events, d.interrupt(reply, chosen.fault))
	}

	call.Status = http.StatusOK
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	for i, e := range events {
		if ctx.Err() != nil {
			return
		}
		if e.usage != nil {
			s.report(call, *e.usage)
		}
		if !e.send(w) || i == stallAfter && !sleep.For(ctx, chosen.stall) {
			return
		}
	}
	call.Whole = !broken
}

// breakPoint is how many events a broken stream keeps: those before the last
// piece of content, so that it breaks off inside its last text or tool call. A
// reply without content keeps its opening event, unless that also closes it.
func breakPoint(events []event) int {
	for i, e := range slices.Backward(events) {
		if e.piece != noPiece {
			return i
		}
	}
	return min(1, len(events)-1)
}

// stallPoint is the event after which a stream stalls: the first piece of text,
// else of any content, else the opening.
func stallPoint(events []event) int {
	if i := slices.IndexFunc(events, func(e event) bool { return e.piece == textPiece }); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(events, func(e event) bool { return e.piece != noPiece }))
}

package server

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
)

// position reads an optional seq, or refuses the request.
func position(w http.ResponseWriter, text string) (int64, bool) {
	seq, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 64)
	if err != nil || seq < 0 {
		refuse(w, http.StatusBadRequest, fmt.Errorf("%q is not the seq of an event", text))
		return 0, false
	}
	return seq, true
}

// streamEvents sends a run's events as server-sent events, each with its seq as
// its id.
func streamEvents(w http.ResponseWriter, r *http.Request, org Org) {
	query := r.URL.Query()
	after, ok := position(w, cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("after")))
	if !ok {
		return
	}
	follow := query.Get("follow") == "true"
	w.Header().Set("Content-Type", "text/event-stream")
	begun := false
	for event, err := range org.Events(r.Context(), r.PathValue("run"), after, follow) {
		var line []byte
		if err == nil {
			line, err = event.MarshalJSON()
		}
		if err != nil && !begun {
			respond(w, nil, err)
			return
		}
		if begun = true; err == nil {
			_, err = fmt.Fprintf(w, "id: %d\ndata: %s\n\n", event.Seq, line)
		}
		if err == nil && follow {
			err = http.NewResponseController(w).Flush()
		}
		if err != nil {
			// A clean end would tell the client that it has seen everything.
			panic(http.ErrAbortHandler)
		}
	}
}

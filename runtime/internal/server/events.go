package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
)

// streamEvents sends a run's events as server-sent events, each with its seq as
// its id.
func streamEvents(w http.ResponseWriter, r *http.Request, org Org) {
	query := r.URL.Query()
	after, err := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("after"), "0"), 10, 64)
	if err != nil || after < 0 {
		refuse(w, http.StatusBadRequest, errors.New("after must be the seq of an event, or 0"))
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

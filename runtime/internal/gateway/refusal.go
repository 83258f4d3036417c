package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// A refusal is an answer of the gateway's own.
type refusal struct {
	status int
	reason string
}

var errToken = refuse(http.StatusUnauthorized, "this needs the token of a live session")

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// send puts the reason in error.message, where clients of every format look.
func (r *refusal) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	detail := map[string]any{"type": "gateway_error", "code": r.status, "message": "agentrt gateway: " + r.reason}
	_ = json.NewEncoder(w).Encode(map[string]any{"type": "error", "error": detail}) // fails only if the client has left
}

// Package server is the HTTP API through which other processes reach a live org.
package server

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/loopback"
)

// maxBody leaves room for the largest message, however JSON escapes it.
const maxBody = 16 << 20

// An Org is what an operator can do with an org. [api.Client] is one, for an org
// in another process.
type Org interface {
	Status(context.Context) (api.Status, error)
	Events(ctx context.Context, run string, after int64, follow bool) iter.Seq2[api.Event, error]
	Decide(ctx context.Context, request string, d api.Decision) error
	Send(context.Context, api.Message) error
	Control(context.Context, api.Control) error
	Reload(context.Context) ([]api.Change, error)
	Respawn(context.Context, api.Respawn) error
	Watch(ctx context.Context, role string) error
	Runs(context.Context) ([]api.Summary, error)
	Replay(ctx context.Context, run string, at int64) (api.Status, error)
}

var _ Org = api.Client{}

// Handler serves an org under its id, to those who present the token.
func Handler(id, token string, org Org) http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, h http.HandlerFunc) { mux.HandleFunc(method+" /v1/orgs/"+id+path, h) }

	route("GET", "", func(w http.ResponseWriter, _ *http.Request) { respond(w, map[string]string{"id": id}, nil) })
	route("GET", "/status", func(w http.ResponseWriter, r *http.Request) {
		status, err := org.Status(r.Context())
		respond(w, status, err)
	})
	route("GET", "/runs/{run}/events", func(w http.ResponseWriter, r *http.Request) { streamEvents(w, r, org) })
	route("POST", "/requests/{id}", command(func(r *http.Request, d api.Decision) error {
		return org.Decide(r.Context(), r.PathValue("id"), d)
	}))
	route("POST", "/messages", command(func(r *http.Request, m api.Message) error { return org.Send(r.Context(), m) }))
	route("POST", "/control", command(func(r *http.Request, body struct{ Order api.Control }) error {
		return org.Control(r.Context(), body.Order)
	}))
	route("POST", "/respawn", command(func(r *http.Request, order api.Respawn) error { return org.Respawn(r.Context(), order) }))
	route("POST", "/reload", func(w http.ResponseWriter, r *http.Request) {
		changes, err := org.Reload(r.Context())
		respond(w, changes, err)
	})
	route("GET", "/roles/{role}/watch", func(w http.ResponseWriter, r *http.Request) {
		respond(w, struct{}{}, org.Watch(r.Context(), r.PathValue("role")))
	})
	route("GET", "/runs", func(w http.ResponseWriter, r *http.Request) {
		runs, err := org.Runs(r.Context())
		respond(w, runs, err)
	})
	route("GET", "/runs/{run}", func(w http.ResponseWriter, r *http.Request) {
		if at, ok := position(w, r.URL.Query().Get("at")); ok {
			status, err := org.Replay(r.Context(), r.PathValue("run"), at)
			respond(w, status, err)
		}
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, fmt.Errorf("there is no route %s %s", r.Method, r.URL.Path))
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(loopback.Token(r)), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, errors.New("this needs the operator's token, from endpoint.json in the org's state folder"))
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		mux.ServeHTTP(w, r)
	})
}

func command[Body any](do func(*http.Request, Body) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is over %d MiB", maxBody>>20))
		} else if err != nil {
			refuse(w, http.StatusBadRequest, fmt.Errorf("the body is not the JSON that this route takes: %w", err))
		} else {
			respond(w, struct{}{}, do(r, body))
		}
	}
}

func respond(w http.ResponseWriter, body any, err error) {
	switch {
	case errors.Is(err, engine.ErrStopped):
		refuse(w, http.StatusServiceUnavailable, err)
	case err != nil:
		refuse(w, http.StatusConflict, err)
	default:
		writeJSON(w, http.StatusOK, body)
	}
}

func refuse(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, api.Error{Message: err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // an error means that the client has gone
}

package rehearsal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
)

// An object is a JSON object.
type object = map[string]any

// A piece says what content an event carries.
type piece int

const (
	noPiece piece = iota
	thoughtPiece
	textPiece
	callPiece
)

// An event is one server-sent event.
type event struct {
	name  string // empty in formats that do not name events
	data  []byte
	piece piece
	// usage is the call's total so far, if the event reports one.
	usage *Usage
}

// typed is an event of a format that repeats the event's name in its data.
func typed(name string, data object) event {
	data["type"] = name
	return event{name: name, data: encode(data)}
}

func (e event) carrying(p piece) event {
	e.piece = p
	return e
}

func (e event) reporting(u Usage) event {
	e.usage = &u
	return e
}

// send reports whether the client was still there to take e.
func (e event) send(w http.ResponseWriter) bool {
	var name string
	if e.name != "" {
		name = "event: " + e.name + "\n"
	}
	_, err := fmt.Fprintf(w, "%sdata: %s\n\n", name, e.data)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

// sendJSON reports whether the client was still there to take body.
func sendJSON(w http.ResponseWriter, status int, body object) bool {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, err := w.Write(encode(body))
	return err == nil
}

// sendHalf announces all of body and sends half, which drops the connection.
func sendHalf(w http.ResponseWriter, body object) {
	data := encode(body)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data[:len(data)/2]) // the reply is lost either way
}

// sendFault returns the status that it sent.
func sendFault(w http.ResponseWriter, d dialect, f *fault) int {
	if f.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(f.retryAfter.Seconds()))))
	}
	status, body := d.refuse(f)
	sendJSON(w, status, body)
	return status
}

// encode leaves <, > and & as they are, like the vendors. Its values come from
// this package or from a checked script, so they always have a JSON form.
func encode(v any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(fmt.Sprintf("rehearsal: %v", err))
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

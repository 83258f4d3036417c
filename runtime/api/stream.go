package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"
)

// Events yields a run's events. A stream that is cut off ends in an error.
func (c Client) Events(ctx context.Context, run string, q EventQuery) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		query := url.Values{"after": {strconv.FormatInt(q.After, 10)}, "follow": {strconv.FormatBool(q.Follow)}}
		resp, err := c.do(ctx, http.MethodGet, "/runs/"+url.PathEscape(run)+"/events?"+query.Encode(), nil)
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer resp.Body.Close()
		if err := readEvents(bufio.NewReader(resp.Body), yield); err != nil {
			yield(Event{}, err)
		}
	}
}

// readEvents yields server-sent events until the stream's own last one.
func readEvents(stream *bufio.Reader, yield func(Event, error) bool) error {
	for name := ""; ; {
		line, err := stream.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": "))
		switch {
		case string(field) == "event":
			name = string(value)
		case string(field) != "data":
		case name == "end":
			return nil
		case name == "refusal":
			refusal := &Error{Status: http.StatusConflict}
			return cmp.Or(json.Unmarshal(value, refusal), error(refusal))
		case name != "":
			name = ""
		default:
			var event Event
			if err := event.UnmarshalJSON(value); err != nil || !yield(event, nil) {
				return err
			}
		}
	}
}

package sdktest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

var knownActions = []hostabi.Action{
	hostabi.Spawn{}, hostabi.WriteStdin{}, hostabi.CloseStdin{}, hostabi.Kill{}, hostabi.WriteFile{},
	hostabi.Request{}, hostabi.Cancel{}, hostabi.Append{}, hostabi.SetTimer{},
	hostabi.AskCall{}, hostabi.AskTool{}, hostabi.AskPermission{}, hostabi.Withdraw{},
	hostabi.Ready{}, hostabi.Delivered{}, hostabi.Dropped{}, hostabi.TurnStarted{}, hostabi.TurnEnded{},
	hostabi.Text{}, hostabi.ToolStarted{}, hostabi.ToolEnded{}, hostabi.Called{}, hostabi.Usage{},
	hostabi.ContextFill{}, hostabi.ResumeToken{}, hostabi.Log{}, hostabi.Fail{},
}

// Format writes each action on a line: its type, its header unless that is
// empty, and its body.
func Format(actions []hostabi.Action) string {
	var out strings.Builder
	for _, a := range actions {
		out.WriteString(a.ActionType())
		header, _ := json.Marshal(a) // an action holds nothing that JSON cannot
		for _, part := range [][]byte{bytes.TrimPrefix(header, []byte("{}")), bodyOf(a)} {
			if len(part) > 0 {
				fmt.Fprintf(&out, " %s", part)
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func bodyOf(eventOrAction any) []byte {
	if body := reflect.ValueOf(eventOrAction).FieldByName("Body"); body.IsValid() {
		return body.Bytes()
	}
	return nil
}

func encodeEvents(events []hostabi.Event) ([]byte, error) {
	var batch []byte
	for _, e := range events {
		fields, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		header := fmt.Appendf(nil, `{"type":%q`, e.EventType())
		if string(fields) != "{}" {
			header = append(header, ',')
		}
		batch = hostabi.AppendFrame(batch, append(header, fields[1:]...), bodyOf(e))
	}
	return batch, nil
}

func decodeActions(batch []byte) ([]hostabi.Action, error) {
	var actions []hostabi.Action
	for len(batch) > 0 {
		header, body, rest, err := hostabi.CutFrame(batch)
		if err != nil {
			return nil, err
		}
		action, err := decodeAction(header, body)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", header, err)
		}
		actions, batch = append(actions, action), rest
	}
	return actions, nil
}

func decodeAction(header, body []byte) (hostabi.Action, error) {
	var tag struct {
		Type string
		ID   int
	}
	if err := json.Unmarshal(header, &tag); err != nil {
		return nil, err
	}
	for _, known := range knownActions {
		if known.ActionType() != tag.Type {
			continue
		}
		action := reflect.New(reflect.TypeOf(known))
		if len(body) > 0 {
			action.Elem().FieldByName("Body").SetBytes(bytes.Clone(body))
		}
		err := json.Unmarshal(header, action.Interface())
		return action.Elem().Interface().(hostabi.Action), err
	}
	return hostabi.UnknownAction{Type: tag.Type, ID: tag.ID}, nil
}

package wasm

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/promise"
)

// The values that fields take are constants of hostabi, and so are held with the Go API.
func TestPromisedFramesAndManifestsKeepTheirFields(t *testing.T) {
	lines := promise.Fields("manifest", reflect.TypeFor[hostabi.Manifest]())
	for direction, types := range map[string]map[string]reflect.Type{"event": eventTypes, "action": actionTypes} {
		for name, frame := range types {
			lines = append(lines, promise.Fields(direction+" "+name, frame)...)
			if _, has := frame.FieldByName("Body"); has {
				lines = append(lines, direction+" "+name+" has a body")
			}
		}
	}
	// Either side may leave out any field that has its zero value.
	promise.Keep(t, "abi-frames.txt", slices.DeleteFunc(lines, func(line string) bool { return strings.HasSuffix(line, " always") }))
}

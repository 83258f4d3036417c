package tools_test

import (
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/tools"
)

func TestSlipsOfTypeAreMendedOnlyWhereTheMeaningIsPlain(t *testing.T) {
	const schema = `{"type":"object","properties":{
		"s":{"type":"string"},"b":{"type":"boolean"},"i":{"type":"integer"},"n":{"type":"number"},
		"either":{"type":["string","number"]},"deps":{"type":"array","items":{"type":"string"}},
		"tasks":{"type":"array","items":{"type":"object","properties":{"after":{"type":"array"}}}}}}`
	for args, want := range map[string]string{
		`{"s":1}`:                               `{"s":"1"}`,
		`{"b":"false"}`:                         `{"b":false}`,
		`{"i":"2"}`:                             `{"i":2}`,
		`{"i":2.0}`:                             `{"i":2}`,
		`{"n":"2.5","s":"a<b"}`:                 `{"n":2.5,"s":"a<b"}`,
		`{"deps":"t1"}`:                         `{"deps":["t1"]}`,
		`{"deps":"[]"}`:                         `{"deps":[]}`,
		`{"deps":""}`:                           `{"deps":[]}`,
		`{"deps":[1]}`:                          `{"deps":["1"]}`,
		`{"tasks":"[{\"after\":\"a\"}]"}`:       `{"tasks":[{"after":["a"]}]}`,
		`"{\"i\":1}"`:                           `{"i":1}`,
		`{ "s": "[1]", "i": 9007199254740993 }`: "",
		`{"i":2.5,"b":"maybe","s":{}}`:          "",
		`{"either":"1","other":"1"}`:            "",
		`{"deps":null}`:                         "",
		`{"i":"2"`:                              "",
	} {
		if want == "" {
			want = args
		}
		if got := tools.Coerce([]byte(schema), []byte(args)); string(got) != want {
			t.Errorf("%s became %s, want %s", args, got, want)
		}
	}
}

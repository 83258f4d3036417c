package session

import "testing"

func TestASchemaWithTooLargeAPatternIsNotResolved(t *testing.T) {
	for schema, want := range map[string]bool{
		`{"required":["a"],"properties":{"b":{"pattern":"(abc){10}"}}}`:                 true,
		`{"required":["a"],"properties":{"b":{"pattern":"(abcdefghijk){1000}"}}}`:       false,
		`{"required":["a"],"allOf":[{"patternProperties":{"(abcdefghijk){1000}":{}}}]}`: false,
	} {
		if got := breaks(map[string]any{}, []byte(schema)); got != want {
			t.Errorf("%s: got %v", schema, got)
		}
	}
}

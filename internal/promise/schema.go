package promise

import (
	"slices"

	"github.com/tidwall/gjson"
)

// Arguments lists for [Keep] what a tool's JSON Schema takes: each value's path and kind, its
// choices, and whether it may be left out.
func Arguments(tool string, schema []byte) []string { return arguments(tool, gjson.ParseBytes(schema)) }

func arguments(path string, schema gjson.Result) []string {
	lines := []string{path + " " + schema.Get("type").String()}
	for _, choice := range schema.Get("enum").Array() {
		lines = append(lines, path+" may be "+choice.String())
	}
	if items := schema.Get("items"); items.Exists() {
		lines = append(lines, arguments(path+"[]", items)...)
	}
	for name, property := range schema.Get("properties").Map() {
		lines = append(lines, arguments(path+"."+name, property)...)
		if !slices.ContainsFunc(schema.Get("required").Array(), func(r gjson.Result) bool { return r.Str == name }) {
			lines = append(lines, path+"."+name+" optional")
		}
	}
	return lines
}

package server

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentrt/agentrt/internal/promise"
)

// It reads openapi.json, which other tests hold to the routes and to real answers.
func TestPromisedRoutesKeepTheirParametersAndFields(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromFile("openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for path, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			route := method + " " + path
			lines = append(lines, route+" is "+op.OperationID)
			for _, p := range op.Parameters {
				lines = append(lines, shape(route+" takes "+p.Value.In+" "+p.Value.Name, p.Value.Schema)...)
			}
			if op.RequestBody != nil {
				lines = append(lines, shape(route+" takes body", op.RequestBody.Value.Content.Get("application/json").Schema)...)
			}
			for code, response := range op.Responses.Map() {
				for media, content := range response.Value.Content {
					lines = append(lines, shape(route+" gives "+code+" "+media, content.Schema)...)
				}
			}
		}
	}
	for name, schema := range doc.Components.Schemas {
		lines = append(lines, shape(name, schema)...)
	}
	promise.Keep(t, "routes.txt", lines)
}

var listedValues = regexp.MustCompile(`Now one of (.*)\.$`)

// shape lists each value within a schema, as [promise.Fields] does for a type.
func shape(path string, schema *openapi3.SchemaRef) []string {
	if schema.Ref != "" {
		return []string{path + " " + schema.Ref[strings.LastIndex(schema.Ref, "/")+1:]}
	}
	s := schema.Value
	lines := []string{strings.Join(append([]string{path}, s.Type.Slice()...), " ")}
	if s.Nullable {
		lines[0] += " or null"
	}
	if list := listedValues.FindStringSubmatch(s.Description); list != nil {
		for value := range strings.SplitSeq(list[1], ", ") {
			lines = append(lines, path+" may be "+value)
		}
	}
	for name, property := range s.Properties {
		lines = append(lines, shape(path+"."+name, property)...)
		if slices.Contains(s.Required, name) {
			lines = append(lines, path+"."+name+" always")
		}
	}
	for _, part := range s.AllOf {
		lines = append(lines, shape(path, part)...)
	}
	if s.Items != nil {
		lines = append(lines, shape(path+"[]", s.Items)...)
	}
	if s.AdditionalProperties.Schema != nil {
		lines = append(lines, shape(path+".*", s.AdditionalProperties.Schema)...)
	}
	return lines
}

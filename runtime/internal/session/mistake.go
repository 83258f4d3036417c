package session

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

// An agent is warned when the same call has failed this often, and then stopped.
const (
	warnAtRepeat = 3
	stopAtRepeat = 5
)

// failures counts each call that has failed since one last worked. So a test that fails
// after each of many edits is no loop, and two calls that fail in turns are one.
type failures map[[sha256.Size]byte]int

// review adds to a failed call's result what the model needs to do better, and has the
// core stop one that does not.
func (s *Session) review(c *toolCall, result tools.Result) tools.Result {
	if !result.IsError {
		s.turn.failed = nil
		return result
	}
	var args any
	if json.Unmarshal(c.args, &args) != nil {
		args = string(c.args)
	}
	if s.turn.failed == nil {
		s.turn.failed = failures{}
	}
	// Decoded, the arguments are the same in any order and spacing.
	same := sha256.Sum256(fmt.Appendf(nil, "%q %#v", c.name, args))
	s.turn.failed[same]++
	times := s.turn.failed[same]
	if times >= stopAtRepeat {
		s.submit(org.Stuck{Origin: s.cfg.Origin, Tool: c.name, Error: result.Text, Times: times})
	}

	schema := s.toolbox.schemas[c.name]
	if schema != nil && !c.explained && !strings.Contains(result.Text, string(schema)) && breaks(args, schema) {
		result.Text += "\n" + prompt.Note("schema", prompt.Facts{"Tool": c.name, "Schema": string(schema)})
	}
	if times >= warnAtRepeat {
		result.Text += "\n" + prompt.Note("repeating", prompt.Facts{"Times": times})
	}
	return result
}

// breaks is false for a schema that cannot be read, which an outside server may have.
func breaks(args any, schema []byte) bool {
	var parsed jsonschema.Schema
	var tree any
	if json.Unmarshal(schema, &parsed) != nil || json.Unmarshal(schema, &tree) != nil || !affordable(tree, &regex.Budget{}) {
		return false
	}
	parsed.Schema = "" // the drafts agree on all that tools use
	resolved, err := parsed.Resolve(nil)
	return err == nil && resolved.Validate(args) != nil
}

// affordable reports whether a schema's regular expressions, which resolving it compiles,
// are within a budget.
func affordable(schema any, budget *regex.Budget) bool {
	var patterns []string
	var parts []any
	switch schema := schema.(type) {
	case []any:
		parts = schema
	case map[string]any:
		for key, part := range schema {
			parts = append(parts, part)
			if text, ok := part.(string); ok && strings.EqualFold(key, "pattern") {
				patterns = append(patterns, text)
			}
			if table, ok := part.(map[string]any); ok && strings.EqualFold(key, "patternProperties") {
				patterns = slices.AppendSeq(patterns, maps.Keys(table))
			}
		}
	}
	for _, pattern := range patterns {
		if _, err := budget.Compile(pattern); err != nil {
			return false
		}
	}
	return !slices.ContainsFunc(parts, func(part any) bool { return !affordable(part, budget) })
}

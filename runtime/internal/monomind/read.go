package monomind

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

const (
	maxRoles = 10_000
	// maxTokens is a limit because a few bytes of JSON take far more once they are decoded.
	maxTokens = 1_000_000
)

func read(file string) (*object, error) {
	text, err := tomlfile.ReadTextOrPipe(file)
	if err != nil {
		return nil, err
	}
	if tooManyTokens(text) {
		return nil, config.Problems{{
			Place: config.Place{File: file}, Cause: fmt.Sprintf("it has more than %d keys, values and brackets", maxTokens), Hint: "check that it is the file you meant",
		}}
	}
	top := &object{file: file, asked: map[string]*object{}, faults: &tomlfile.Tally{}}
	err = json.Unmarshal([]byte(text), &top.values)
	problem := config.Problem{Place: config.Place{File: file}, Hint: "name a monomind org file, such as .monomind/orgs/NAME.json"}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		problem.Line = 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		problem.Cause, problem.Hint = "this is not JSON: "+syntax.Error(), "mend it, or "+problem.Hint
	} else if roles, _ := top.values["roles"].([]any); err != nil || len(roles) == 0 {
		problem.Cause = `this is not an org: it must be a JSON object with a list of "roles"`
	} else if len(roles) > maxRoles {
		problem.Cause, problem.Hint = fmt.Sprintf("it has %d roles, and the limit is %d", len(roles), maxRoles), "import it in parts"
	} else {
		return top, nil
	}
	return nil, config.Problems{problem}
}

// tooManyTokens leaves any mistake in the text for the decoding to find.
func tooManyTokens(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for range maxTokens + 1 {
		if _, err := decoder.Token(); err != nil {
			return false
		}
	}
	return true
}

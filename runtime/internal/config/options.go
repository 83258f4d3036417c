package config

import (
	"encoding/json"
	"fmt"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// readOptions checks a provider's options table against its runner's manifest.
func (p *providerEntry) readOptions(t *tomlfile.Value) json.RawMessage {
	if len(p.Runner.Options) == 0 {
		if len(t.Entries()) > 0 && p.hasRunner() {
			t.Fail(fmt.Sprintf("runner %s has no options", p.Runner.Name), "remove "+t.Name())
		}
		return nil
	}
	values := map[string]any{}
	for _, option := range p.Runner.Options {
		if v := t.Get(option.Name); v.IsSet() {
			values[option.Name] = readOption(v, option)
		}
	}
	if len(values) == 0 {
		return nil
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		t.Fail(fmt.Sprintf("%s cannot be passed to the runner: %v", t.Name(), err), "use only strings, numbers, true and false")
	}
	return encoded
}

func readOption(v *tomlfile.Value, option hostabi.Option) any {
	text := func(v *tomlfile.Value) string {
		if len(option.Values) > 0 {
			return v.OneOf("", option.Values...)
		}
		return v.Text("")
	}
	switch option.Type {
	case hostabi.OptionString:
		return text(v)
	case hostabi.OptionStrings:
		return each(v, text)
	case hostabi.OptionBool:
		return v.Bool(false)
	case hostabi.OptionNumber:
		// A float64 would round a large whole number, such as a seed.
		if whole, ok := v.Any().(int64); ok {
			return whole
		}
		return v.Number(0)
	}
	v.Fail(fmt.Sprintf("%s has the type %q, which this version cannot check", v.Name(), option.Type), "remove it, or update agentrt")
	return nil
}

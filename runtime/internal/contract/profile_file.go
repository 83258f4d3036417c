package contract

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// ReadProfile reads the file that docs/plugins.md describes. Its error is
// [tomlfile.Problems].
func ReadProfile(name string) (Profile, error) {
	file, err := tomlfile.Read(name)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{
		Model: file.Get("model").Text(""), Command: file.Get("command").Texts(), Home: map[string]string{},
		LowEffort: file.Get("low_effort").Text(""), LostToken: file.Get("lost_token").Text(""),
		SlowAside: file.Get("slow_aside").Text(""), HidesCalls: file.Get("hides_calls").Bool(false),
	}
	// A case runs in a folder of its own.
	if len(p.Command) > 0 && strings.ContainsAny(p.Command[0], `/\`) && !filepath.IsAbs(p.Command[0]) {
		p.Command[0] = filepath.Join(filepath.Dir(file.Path()), p.Command[0])
	}
	if options := file.Get("options"); len(options.Entries()) > 0 {
		if p.Options, err = json.Marshal(options.Any()); err != nil {
			options.Fail("options cannot be written as JSON: "+err.Error(), "use strings, numbers, booleans and lists")
		}
	}
	for _, entry := range file.Get("home").Entries() {
		if p.Home[entry.Key()] = entry.Text(""); !filepath.IsLocal(entry.Key()) {
			entry.Fail(fmt.Sprintf("%q is not within the home folder", entry.Key()), `write a path such as ".acme/settings.json"`)
		}
	}
	if call := callTemplate(file.Get("shell")); call != nil {
		p.Shell = func(command string) ToolCall { return call("{command}", command) }
	}
	if call := callTemplate(file.Get("write")); call != nil {
		p.Write = func(path, content string) ToolCall { return call("{path}", path, "{content}", content) }
	}
	if call := callTemplate(file.Get("read")); call != nil {
		p.Read = func(path string) ToolCall { return call("{path}", path) }
	}
	return p, file.Err()
}

// callTemplate returns a function that makes a table into a call, given pairs of a
// placeholder and its value. It is nil if the table is not there.
func callTemplate(table *tomlfile.Value) func(pairs ...string) ToolCall {
	if !table.IsSet() {
		return nil
	}
	table.Get("tool").Required().Word("")
	template := table.Any()
	return func(pairs ...string) ToolCall {
		return tomlfile.MapStrings(template, strings.NewReplacer(pairs...).Replace).(ToolCall)
	}
}

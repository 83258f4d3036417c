package team

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

// Secrets has those of every version of the org file that the run has adopted, and
// the tokens of its live sessions.
func (t *Team) Secrets() *secret.Set { return &t.secrets }

// adoptSecrets needs no session to be using a key, since an agent may find any of them
// in a file.
func (t *Team) adoptSecrets(file *config.Org) {
	declared, suspected := []string{file.Notify.WebhookEnv, file.Cluster.TokenEnv, file.Cluster.PasswordEnv}, slices.Concat(secret.ProxyVariables, file.Env)
	var written []string
	for _, p := range file.AllProviders() {
		declared, suspected = append(declared, p.APIKeyEnv), append(suspected, p.Runner.Grants.Inherit...)
		declared = append(declared, p.Variables()...)
		written = slices.Concat(written, secret.Written(p.Headers), secret.Written(p.Query), secret.Written(p.Env))
		if key := p.Runner.Key; key != nil {
			declared = append(declared, key.Env)
		}
	}
	for _, server := range file.MCPServers {
		declared = slices.AppendSeq(append(declared, server.EnvFrom...), maps.Values(server.HeadersEnv))
		written = slices.Concat(written, secret.Written(server.Headers), secret.Written(server.Env))
	}
	for _, role := range file.Roles {
		suspected = append(suspected, role.Policy.Env...)
	}
	// To cut out a project's name would leave no path that works.
	places := strings.Join([]string{file.File, t.site.Workspace, string(t.site.Dir)}, "\n")
	t.secrets.Add(slices.DeleteFunc(slices.Concat(secret.Declared(declared...), secret.Suspected(suspected...), written), func(value string) bool {
		return strings.Contains(places, value)
	})...)
}

// redacted is for an error that may quote a command's output.
func (t *Team) redacted(err error) error {
	if err != nil && t.secrets.In([]byte(err.Error())) {
		return errors.New(t.secrets.String(err.Error()))
	}
	return err
}

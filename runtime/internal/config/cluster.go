package config

import (
	"errors"
	"fmt"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Cluster is the [cluster] keys. Its URL is empty for an org that stays on one machine.
type Cluster struct {
	cluster.Server
	Place Place
	// Lease is how long a worker may be out of touch.
	Lease time.Duration
}

func readCluster(t *tomlfile.Value) Cluster {
	if !t.IsSet() {
		return Cluster{}
	}
	address := t.Get("nats")
	c := Cluster{Place: address.Place(), Lease: readLease(t.Get("lease")), Server: cluster.Server{
		URL: address.Word(""), User: t.Get("user").Word(""),
		TokenEnv: readVariableName(t.Get("token_env")), PasswordEnv: readVariableName(t.Get("password_env")),
		Credentials: existingPath(t.Get("credentials"), aFile), CA: existingPath(t.Get("tls_ca"), aFile),
		Cert: existingPath(t.Get("tls_cert"), aFile), Key: existingPath(t.Get("tls_key"), aFile),
	}}
	for _, key := range []string{"token", "password"} {
		if v := t.Peek(key); v.IsSet() {
			v.Refuse(v.Name()+": a secret must not be written into the org file", "put it in an environment variable, and name that: "+key+`_env = "NATS_LOGIN"`)
			return c
		}
	}
	if t.IsTable() && !address.IsSet() {
		t.Missing("[cluster] has no nats", `give the server's address: nats = "nats://127.0.0.1:4222"`)
	} else if mistake, ok := errors.AsType[*cluster.Mistake](c.Check(cluster.Key)); ok && address.OK() {
		address.Fail("[cluster]: "+mistake.Cause, mistake.Hint)
	}
	return c
}

// Missing lists what the login needs and this process lacks.
func (c Cluster) Missing() Problems {
	if unset := c.Unset(); unset != nil {
		return Problems{{Place: c.Place, Cause: unset.Cause, Hint: unset.Hint}}
	}
	return nil
}

func readLease(v *tomlfile.Value) time.Duration {
	const shortest, longest = time.Second, 30 * time.Second
	lease := v.Duration(cluster.DefaultLease)
	if v.OK() && (lease < shortest || lease > longest) {
		v.Fail(fmt.Sprintf("%s must be from %s to %s", v.Name(), shortest, longest), "give a time in between, or remove the key")
	}
	return lease
}

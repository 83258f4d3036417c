package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/agentrt/agentrt/runtime/internal/loopback"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

// A Server says how to reach NATS. It holds no secret, only where each is kept.
type Server struct {
	// URL is one address, or those of a NATS cluster with commas between them.
	URL string
	// Credentials is a .creds file, or a file with an nkey seed.
	Credentials string
	// TokenEnv and PasswordEnv name environment variables.
	TokenEnv          string
	User, PasswordEnv string
	// CA is a PEM file that replaces the system's roots. Cert and Key are a client certificate.
	CA, Cert, Key string
}

// A Mistake is what is wrong with a [Server].
type Mistake struct{ Cause, Hint string }

func (m *Mistake) Error() string { return m.Cause + "\n  " + m.Hint }

// Check returns a [*Mistake] if the settings contradict each other, or would cross a network
// unprotected. Its words name each setting by spell(key), where key is that of [cluster].
func (s Server) Check(spell func(key string) string) error {
	mistake := func(cause, hint string, keys ...string) error {
		for _, key := range keys {
			cause, hint = strings.ReplaceAll(cause, "<"+key+">", spell(key)), strings.ReplaceAll(hint, "<"+key+">", spell(key))
		}
		return &Mistake{cause, hint}
	}
	logins := len(slices.DeleteFunc([]string{s.Credentials, s.TokenEnv, s.User}, func(v string) bool { return v == "" }))
	for address := range strings.SplitSeq(s.URL, ",") {
		// An address is not quoted until it is known to hold no password.
		switch u, err := url.Parse(strings.TrimSpace(address)); {
		case err != nil, u.Scheme != "nats" && u.Scheme != "tls", u.Hostname() == "", u.RawQuery != "", len(u.Path) > 1:
			return mistake("<nats> is not the address of a NATS server", "write it in full, such as nats://127.0.0.1:4222 or tls://nats.example.com:4222", "nats")
		case u.User != nil:
			return mistake("<nats> must not carry a user name, password or token", "remove it, and use <credentials>, <token_env>, or <user> with <password_env>",
				"nats", "credentials", "token_env", "user", "password_env")
		case loopback.IsHost(u.Hostname()):
		case u.Scheme != "tls":
			return mistake(u.Host+" is not on loopback, so it needs TLS", "write tls://"+u.Host+", and give <tls_ca> if its certificate is your own", "tls_ca")
		case logins == 0 && s.Cert == "":
			return mistake(u.Host+" is not on loopback, so it needs credentials", "give <credentials>, <token_env>, <user> with <password_env>, or <tls_cert> with <tls_key>",
				"credentials", "token_env", "user", "password_env", "tls_cert", "tls_key")
		}
	}
	switch {
	case logins > 1:
		return mistake("<credentials>, <token_env> and <user> are three ways to log in", "keep the one that the server expects", "credentials", "token_env", "user")
	case (s.User == "") != (s.PasswordEnv == ""):
		return mistake("<user> and <password_env> go together", "give both, or neither", "user", "password_env")
	case (s.Cert == "") != (s.Key == ""):
		return mistake("<tls_cert> and <tls_key> go together", "give both, or neither", "tls_cert", "tls_key")
	}
	return nil
}

// Flag spells a key of [cluster] as the worker's flag, for [Server.Check].
func Flag(key string) string { return "--" + strings.ReplaceAll(key, "_", "-") }

// Key leaves a key of [cluster] as it is, for [Server.Check].
func Key(key string) string { return key }

// Unset tells of a variable that the login needs and this process lacks, or is nil.
func (s Server) Unset() *Mistake {
	for _, name := range []string{s.TokenEnv, s.PasswordEnv} {
		if name != "" && os.Getenv(name) == "" {
			return &Mistake{"the variable " + name + ", which holds the login for NATS, is not set", "export it, and try again"}
		}
	}
	return nil
}

// SecretFiles are those that no agent may read.
func (s Server) SecretFiles() []string {
	return slices.DeleteFunc([]string{s.Credentials, s.Key}, func(file string) bool { return file == "" })
}

// login reads the secrets, and returns the options that present them.
func (s Server) login() (options []nats.Option, err error) {
	if strings.Contains(s.URL, "tls://") || s.CA != "" || s.Cert != "" {
		options = append(options, nats.Secure())
	} else {
		// A server on loopback may tell of others that are not.
		options = append(options, nats.IgnoreDiscoveredServers())
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	if unset := s.Unset(); unset != nil {
		return nil, unset
	}
	switch {
	case s.TokenEnv != "":
		options = append(options, nats.Token(os.Getenv(s.TokenEnv)))
	case s.User != "":
		options = append(options, nats.UserInfo(s.User, os.Getenv(s.PasswordEnv)))
	case s.Credentials != "":
		option, err := credentials(s.Credentials)
		if err != nil {
			return nil, fmt.Errorf("the credentials for NATS cannot be read: %w\n  name a .creds file, or a file with an nkey seed", err)
		}
		options = append(options, option)
	}
	return options, nil
}

func credentials(file string) (nats.Option, error) {
	const maxCredentials = 1 << 20
	text, err := plainfile.Read(file, maxCredentials)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("NATS USER JWT")) {
		return nats.UserCredentials(file), nil
	}
	return nats.NkeyOptionFromSeed(file)
}

// explain gives a failure to connect its next step.
func (s Server) explain(err error) error {
	var hint string
	switch text := strings.ToLower(err.Error()); {
	case errors.Is(err, nats.ErrSecureConnWanted):
		hint = "give the server a certificate: nats-server --tls --tlscert FILE --tlskey FILE"
	case strings.Contains(text, "authorization"), strings.Contains(text, "authentication"), errors.Is(err, nats.ErrNkeysNotSupported):
		hint = "check the credentials against the server's configuration"
	case strings.Contains(text, "certificate"), strings.Contains(text, "tls"):
		hint = "check the CA file, that the server's certificate has the name in the address, and any client certificate"
	default:
		return fmt.Errorf("%w at %s cannot be reached: %w\n  check that it runs; on this machine, start it with: nats-server -js -a 127.0.0.1", ErrServer, s.URL, err)
	}
	return fmt.Errorf("cannot connect to the NATS server at %s: %w\n  %s", s.URL, err, hint)
}

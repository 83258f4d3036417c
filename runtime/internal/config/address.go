package config

import (
	"net/url"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// readURL quotes no address, which may hold a secret.
func readURL(v *tomlfile.Value, credentialsHint string) string {
	address := v.Word("")
	if !v.OK() {
		return ""
	}
	switch u, err := url.Parse(address); {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Hostname() == "", strings.Contains(address, " "):
		v.Fail(v.Name()+" is not an http or https address", `write it in full, such as "http://127.0.0.1:8080/v1"`)
	case u.User != nil:
		v.Fail(v.Name()+" must not carry a user name or password", credentialsHint)
	default:
		return u.String()
	}
	return ""
}

func readBaseURL(v *tomlfile.Value) string {
	address := readURL(v, "remove them, and pass the key with api_key_env")
	if strings.ContainsAny(address, "?#") {
		v.Fail(v.Name()+" must not have a ? or # part", "end it at the path; give parameters with query, and any key with api_key_env")
	}
	return strings.TrimRight(address, "/")
}

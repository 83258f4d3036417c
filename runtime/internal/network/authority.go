package network

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

const (
	certificateStart = "-----BEGIN CERTIFICATE-----"
	maxBundle        = 16 << 20
)

var (
	// systemBundles are where Linux distributions and macOS keep their roots.
	systemBundles = strings.Fields(`
		/etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/pki/tls/cacert.pem
		/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem /etc/ssl/cert.pem`)

	// replacing are the variables whose file a program trusts in place of its usual roots.
	replacing = strings.Fields(`
		SSL_CERT_FILE NIX_SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE PIP_CERT GIT_SSL_CAINFO CARGO_HTTP_CAINFO
		AWS_CA_BUNDLE CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE GRPC_DEFAULT_SSL_ROOTS_FILE_PATH`)
	// adding are those whose file it trusts beside them.
	adding = []string{"NODE_EXTRA_CA_CERTS", "DENO_CERT"}
)

// ReadAuthorities returns the certificates in the text of a PEM file, and nothing else
// of it.
func ReadAuthorities(text string) (string, error) {
	if strings.Contains(text, "PRIVATE KEY-----") {
		return "", errors.New("it holds a private key")
	}
	found := certificates([]byte(text))
	switch {
	case len(found) == 0:
		return "", errors.New("it holds no certificate in PEM form")
	case len(found) < strings.Count(text, certificateStart):
		return "", errors.New("one of its certificates is damaged or cut off")
	}
	all := strings.Join(found, "")
	// As with the system's own, some of a bundle may be too old for Go to read.
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(all)) {
		return "", errors.New("none of its certificates can be read")
	}
	return all, nil
}

func certificates(text []byte) []string {
	var found []string
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			found = append(found, string(pem.EncodeToMemory(block)))
		}
	}
	return found
}

// roots returns nil for the system's alone.
func (s Settings) roots() *x509.CertPool {
	if s.Authorities == "" {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool() // a bare container has none
	}
	pool.AppendCertsFromPEM([]byte(s.Authorities))
	return pool
}

// Environ returns the variables by which a process on this machine trusts the org's
// authorities as well as all that it did before. They name files that it leaves in dir,
// which orgs may share.
func (s Settings) Environ(dir string) ([]string, error) {
	if s.Authorities == "" {
		return nil, nil
	}
	system := firstBundle(append([]string{os.Getenv("SSL_CERT_FILE")}, systemBundles...)...)
	var env []string
	widened := map[string]string{} // by the file that each takes the place of
	for _, name := range slices.Concat(adding, replacing) {
		before := firstBundle(os.Getenv(name))
		if before == "" && slices.Contains(replacing, name) {
			if before = system; before == "" {
				continue // Windows has its roots in no file, and they would be lost
			}
		}
		if widened[before] == "" {
			text, _ := plainfile.Read(before, maxBundle) // there is none for a variable that only adds
			path, err := keep(dir, []byte(strings.Join(certificates(text), "")+s.Authorities))
			if err != nil {
				return nil, fmt.Errorf("network.ca_file cannot be handed to the org's processes: %w\n  make that folder writable, or name another in AGENTRT_HOME", err)
			}
			widened[before] = path
		}
		env = append(env, name+"="+widened[before])
	}
	return env, nil
}

// firstBundle returns the first path at which a file holds a certificate, or "".
func firstBundle(paths ...string) string {
	for _, path := range paths {
		if text, _ := plainfile.Read(path, maxBundle); bytes.Contains(text, []byte(certificateStart)) { // most are for other systems
			return path
		}
	}
	return ""
}

// keep names a bundle for its content, so that none changes under a running process.
func keep(dir string, bundle []byte) (string, error) {
	sum := sha256.Sum256(bundle)
	path := filepath.Join(dir, fmt.Sprintf("%x.pem", sum[:8]))
	if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, bundle) {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, bundle, 0o600)
}

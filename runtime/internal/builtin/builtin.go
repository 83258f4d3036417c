// Package builtin holds the module with the runners that come with agentrt.
//
// The module is committed, because go install cannot build it. After a change to
// a runner, the SDK or the ABI, make it again with "make plugins".
package builtin

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/binary"
	"fmt"
	"strings"
)

var (
	//go:embed module.wasm.gz
	compressed []byte
	//go:embed module.digest
	digest string
)

// Digest returns "sha256:" and the hash of [Module], as recorded when it was built.
func Digest() string { return strings.TrimSpace(digest) }

// Module unpacks the WebAssembly module.
func Module() ([]byte, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, fmt.Errorf("unpacking the built-in module: %w", err)
	}
	// A gzip file ends with the size of its content.
	size := binary.LittleEndian.Uint32(compressed[len(compressed)-4:])
	module := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := module.ReadFrom(unpacked); err != nil {
		return nil, fmt.Errorf("unpacking the built-in module: %w", err)
	}
	return module.Bytes(), nil
}

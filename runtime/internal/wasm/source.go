package wasm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

const digestPrefix = "sha256:"

// A Source says where a module comes from.
type Source struct {
	// Name is what errors call the plugin.
	Name string
	// Digest is the [Digest] of the bytes. Bytes with any other are refused.
	Digest string
	// Bytes is called only when the module has to run.
	Bytes func() ([]byte, error)
}

// Digest names a module by its content: "sha256:" and 64 hexadecimal digits.
func Digest(module []byte) string {
	sum := sha256.Sum256(module)
	return digestPrefix + hex.EncodeToString(sum[:])
}

func (s Source) read() ([]byte, error) {
	binary, err := s.Bytes()
	if err != nil {
		return nil, fmt.Errorf("plugin %s cannot be read: %w", s.Name, err)
	}
	if got := Digest(binary); got != s.Digest {
		return nil, s.fault(Altered, "its digest is %s, not %s", got, s.Digest)
	}
	return binary, nil
}

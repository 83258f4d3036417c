//go:build !unix

package wasm

// An addressSpace lives on Go's heap, and is copied as it grows.
type addressSpace struct{ bytes []byte }

func reserve(int) (addressSpace, error) { return addressSpace{[]byte{}}, nil }

func (s *addressSpace) commit(size int) ([]byte, error) {
	s.bytes = append(s.bytes, make([]byte, size-len(s.bytes))...)
	return s.bytes, nil
}

func (s *addressSpace) release() { s.bytes = nil }

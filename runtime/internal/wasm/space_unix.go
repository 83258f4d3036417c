//go:build unix

package wasm

import "golang.org/x/sys/unix"

// An addressSpace is mapped outside Go's heap. So it grows without copying, pages
// that the guest never touches cost nothing, and the system gets them all back
// on release, without waiting for a collection.
type addressSpace struct{ mapped []byte }

func reserve(limit int) (addressSpace, error) {
	mapped, err := unix.Mmap(-1, 0, limit, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return addressSpace{mapped}, err
}

func (s *addressSpace) commit(size int) ([]byte, error) {
	if size == 0 {
		return s.mapped[:0:0], nil
	}
	return s.mapped[:size:size], unix.Mprotect(s.mapped[:size], unix.PROT_READ|unix.PROT_WRITE)
}

func (s *addressSpace) release() {
	if s.mapped != nil {
		_ = unix.Munmap(s.mapped) // it fails only for what is not a mapping
		s.mapped = nil
	}
}

package wasm

import "github.com/tetratelabs/wazero/experimental"

const pageSize = 64 << 10

// A memory is one guest's linear memory. The cap is enforced here and not by
// wazero, which would not tell that a guest had hit it.
type memory struct {
	space   addressSpace
	limit   int
	size    int
	refused bool // the guest has asked for more than it could have
}

func newMemory(limit int) (*memory, error) {
	space, err := reserve(limit)
	return &memory{space: space, limit: limit}, err
}

// Allocate makes a memory its own allocator: a module has only one.
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate returns nil to refuse.
func (m *memory) Reallocate(size uint64) []byte {
	if size <= uint64(m.limit) {
		if grown, err := m.space.commit(int(size)); err == nil {
			m.size = len(grown)
			return grown
		}
	}
	m.refused = true
	return nil
}

// Free may be called more than once.
func (m *memory) Free() { m.space.release() }

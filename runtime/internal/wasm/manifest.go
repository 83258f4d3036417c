package wasm

import (
	"context"

	"github.com/agentrt/agentrt/hostabi"
)

const maxManifest = 1 << 20

// Manifest returns the module's manifest, which has been checked for sense and
// is the caller's to keep. Once any process that shares the cache has had it,
// this loads no WebAssembly.
func (m *Module) Manifest(ctx context.Context) (hostabi.Manifest, error) {
	m.mu.Lock()
	if m.manifest == nil {
		m.manifest = m.cache.manifest()
	}
	text := m.manifest
	m.mu.Unlock()

	if text == nil {
		var err error
		if text, err = m.describe(ctx); err != nil {
			return hostabi.Manifest{}, err
		}
		m.mu.Lock()
		m.manifest = text
		m.mu.Unlock()
		m.cache.keep(manifestFile, text)
	}
	// What is kept is the guest's own text, so each release reads it by its own rules.
	manifest, err := parseManifest(text)
	if err != nil {
		return hostabi.Manifest{}, m.source.fault(BadManifest, "%v", err)
	}
	return manifest, nil
}

func (m *Module) describe(ctx context.Context) (text []byte, err error) {
	instance, err := m.Acquire(ctx, "")
	if err != nil {
		return nil, err
	}
	defer instance.Release()
	err = m.host.whileOpen(ctx, func(ctx context.Context) (err error) {
		text, err = instance.guest.describe(ctx)
		return err
	})
	return text, err
}

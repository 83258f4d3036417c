// Package home lays out the folders in which agentrt keeps its state.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Default returns $AGENTRT_HOME, or else the system's per-user state folder.
func Default() (string, error) {
	if dir := os.Getenv("AGENTRT_HOME"); dir != "" {
		return dir, nil
	}
	var base string
	var err error
	switch xdg := os.Getenv("XDG_STATE_HOME"); {
	case runtime.GOOS == "windows":
		base, err = os.UserCacheDir() // %LocalAppData%
	case runtime.GOOS == "darwin":
		base, err = os.UserConfigDir() // ~/Library/Application Support
	case filepath.IsAbs(xdg):
		base = xdg
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep state in: %w\n  name one in AGENTRT_HOME", err)
	}
	return filepath.Join(base, "agentrt"), nil
}

// Cache returns $AGENTRT_CACHE, or else the system's per-user cache folder, or
// else one within home.
func Cache(home string) string {
	if dir := os.Getenv("AGENTRT_CACHE"); dir != "" {
		return dir
	}
	if base, err := os.UserCacheDir(); err == nil {
		return filepath.Join(base, "agentrt", "cache")
	}
	return filepath.Join(home, "cache")
}

// Authorities is the folder of the certificate bundles that orgs' processes are given.
func Authorities(home string) string { return filepath.Join(home, "authorities") }

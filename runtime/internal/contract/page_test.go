package contract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheManualsProfileLoads(t *testing.T) {
	page, err := os.ReadFile("../../../docs/plugins.md")
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := strings.Cut(string(page), "```toml profile")
	block, _, _ = strings.Cut(block, "```")
	file := filepath.Join(t.TempDir(), "profile.toml")
	if err := os.WriteFile(file, []byte(block), 0o600); err != nil {
		t.Fatal(err)
	}
	if profile, err := ReadProfile(file); err != nil || profile.Model == "" {
		t.Errorf("it is %+v: %v", profile, err)
	}
}

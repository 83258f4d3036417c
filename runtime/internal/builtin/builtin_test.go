package builtin_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/builtin"
)

func TestTheDigestIsThatOfTheModule(t *testing.T) {
	module, err := builtin.Module()
	if err != nil || !bytes.HasPrefix(module, []byte("\x00asm")) {
		t.Fatalf("got %.8q, %v", module, err)
	}
	if want := fmt.Sprintf("sha256:%x", sha256.Sum256(module)); builtin.Digest() != want {
		t.Errorf("the recorded digest is %s, not %s\n  run: make plugins", builtin.Digest(), want)
	}
}

func BenchmarkModule(b *testing.B) {
	for b.Loop() {
		if _, err := builtin.Module(); err != nil {
			b.Fatal(err)
		}
	}
}

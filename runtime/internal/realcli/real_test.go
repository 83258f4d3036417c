//go:build real && linux

package realcli

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { os.Exit(Isolate(m)) }

func TestRealTestsHaveOnlyLoopback(t *testing.T) {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if up, loopback := i.Flags&net.FlagUp != 0, i.Flags&net.FlagLoopback != 0; up != loopback {
			t.Errorf("interface %s has the flags %v", i.Name, i.Flags)
		}
	}
}

func TestRealTestsCanBuild(t *testing.T) {
	if out, err := exec.CommandContext(t.Context(), "go", "build", ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestRealProgramsHaveThePinnedVersions(t *testing.T) {
	for _, name := range pinnedNames() {
		if !Selected(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", name+" --version")
			cmd.Env = []string{"PATH=" + Path(t, name), "HOME=" + t.TempDir()}
			out, err := cmd.CombinedOutput()
			if err != nil || !strings.Contains(string(out), Version(name)) {
				t.Errorf("want version %s, got %v\n%s", Version(name), err, out)
			}
		})
	}
}

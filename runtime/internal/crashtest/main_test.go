//go:build linux

package crashtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

// buildVariable names the folder of the binary and its plugin cache. A test binary
// that is started again, in a namespace, inherits it.
const buildVariable = "CRASHTEST_BUILD"

func TestMain(m *testing.M) {
	code := runTests(m)
	if buildFolder != "" {
		os.RemoveAll(buildFolder)
	}
	os.Exit(code)
}

// buildFolder is set in the process that made it.
var buildFolder string

// build returns the folder that holds the binary, with its plugins compiled.
var build = sync.OnceValues(func() (_ string, err error) {
	if dir := os.Getenv(buildVariable); dir != "" {
		return dir, nil
	}
	if buildFolder, err = os.MkdirTemp("", "crashtest-build"); err != nil {
		return "", err
	}
	const root = "../../../"
	binary := filepath.Join(buildFolder, "agentrt")
	compile := exec.Command("go", "build", "-buildvcs=false", fmt.Sprint("-race=", detectsRaces()), "-o", binary, root+"cmd/agentrt")
	validate := exec.Command(binary, "validate", root+"configs/demo/org.toml")
	validate.Env = []string{"AGENTRT_HOME=" + buildFolder, "AGENTRT_CACHE=" + buildFolder}
	for _, cmd := range []*exec.Cmd{compile, validate} {
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
	}
	return buildFolder, nil
})

// detectsRaces reports whether the tests were built with -race. The binary then is too.
func detectsRaces() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShellIsGitsBashAndNeverWSLs(t *testing.T) {
	root := t.TempDir()
	install := func(name string) string {
		path := filepath.Join(root, name)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, nil, 0o700))
		return path
	}
	for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", filepath.Dir(install(`System32\bash.exe`))+";"+filepath.Dir(install(`Git\cmd\git.exe`)))
	if _, _, err := Shell("true"); err == nil || !strings.Contains(err.Error(), "install Git for Windows") {
		t.Errorf("got %v", err)
	}

	bash := install(`Git\bin\bash.exe`)
	path, _, err := Shell("true")
	check(err)
	equal(t, path, bash)
}

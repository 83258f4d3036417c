//go:build unix

package proc

import (
	"io"
	"os"
	"testing"
)

func TestMain(m *testing.M) { Init(); os.Exit(m.Run()) }

func TestShellLineWithABackgroundJobReturns(t *testing.T) {
	path, args, err := Shell("sleep 100 & echo hi; exit 3")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Start(Spec{Path: path, Args: args, Env: Environ(), Lock: t.TempDir() + "/l", MergeStderr: true})
	if err != nil {
		t.Fatal(err)
	}
	exit := p.Wait()
	out, err := io.ReadAll(p.Stdout)
	if err != nil || string(out) != "hi\n" || exit.Code != 3 {
		t.Fatalf("got %q, %v, %+v", out, err, exit)
	}
}

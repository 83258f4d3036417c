package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/awake"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const (
	gitLimit = 10 * time.Minute
	// maxGitFile bounds each of git's own files that the host reads, such as .gitattributes.
	maxGitFile = 16 << 20
	// maxGitOutput holds a listing of about two million files.
	maxGitOutput = 256 << 20
	// gitGrace lets git finish when its caller is cancelled, so that a pause does
	// not leave half a merge under an agent that is still at work.
	gitGrace = 10 * time.Second
	// lockPatience is the age at which one of git's lock files is taken to be left
	// by a process that was killed.
	lockPatience = 3 * time.Second
)

// nowhere is how git spells the empty file on every system.
const nowhere = "/dev/null"

// gitSettings keep git from running any other program or reaching any other
// repository, whatever its configuration says, and make what it writes durable.
var gitSettings = []setting{
	{"core.hooksPath", nowhere}, {"core.fsmonitor", ""}, {"core.alternateRefsCommand", ""},
	{"gc.auto", "0"}, {"maintenance.auto", "false"}, {"submodule.recurse", "false"},
	{"core.fsync", "objects,reference"}, {"core.fsyncMethod", "batch"}, {"core.quotePath", "false"},
}

type setting struct{ key, value string }

// A gitCall is one run of git.
type gitCall struct {
	args     []string
	env      []string
	settings []setting
	stdin    io.Reader
	// stdout is nil if the output is to be returned.
	stdout    io.Writer
	dir, lock string
	place     *Place
}

// args is a call with nothing but arguments.
func args(words ...string) gitCall { return gitCall{args: words} }

// reading gives the call records that each end in end.
func (c gitCall) reading(end string, records ...string) gitCall {
	c.stdin = strings.NewReader(strings.Join(records, end) + end)
	return c
}

// git returns the output without its last line break, also after a [*Failure].
func (t Terms) git(ctx context.Context, c gitCall) (string, error) {
	ctx, cancel := outlast(ctx, gitGrace)
	defer cancel()
	ctx, cancel = awake.WithTimeout(ctx, gitLimit, timeLimit(fmt.Sprintf("stopped after %s", gitLimit)))
	defer cancel()

	settings := slices.Concat(gitSettings, c.settings)
	env := append(proc.Environ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"),
		"LC_ALL=C", "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_LITERAL_PATHSPECS=1", fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	out := gitOutput{room: maxGitOutput}
	err := t.run(ctx, command{
		name: "git " + c.args[0], place: c.place, stdin: c.stdin, stdout: cmp.Or[io.Writer](c.stdout, &out),
		spec: proc.Spec{Path: "git", Args: c.args, Dir: c.dir, Env: append(env, c.env...), Lock: c.lock},
	})
	return strings.TrimSuffix(out.text.String(), "\n"), err
}

// gitOutput fails a command that prints too much. A small pack can hold a tree of any size.
type gitOutput struct {
	text strings.Builder
	room int
}

func (o *gitOutput) Write(p []byte) (int, error) {
	if o.room -= len(p); o.room < 0 {
		return 0, fmt.Errorf("git has printed more than %d MiB, so the tree has too many files\n  remove what was generated, or have git ignore it", maxGitOutput>>20)
	}
	return o.text.Write(p)
}

// outlast returns a context that is cancelled a while after its parent.
func outlast(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		select {
		case <-ctx.Done():
		case <-time.After(by):
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}

// records splits the output of a command that was given -z.
func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// breakLock waits for one of git's lock files to go, and removes one that does not.
func breakLock(ctx context.Context, folder *os.Root, name string) error {
	for start := time.Now(); ; {
		info, err := folder.Lstat(name)
		if err != nil {
			return nil //nolint:nilerr // git reports whatever else is wrong with the path
		}
		if max(time.Since(info.ModTime()), time.Since(start)) > lockPatience {
			return folder.RemoveAll(name)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockPatience / 100):
		}
	}
}

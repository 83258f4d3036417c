package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

// keyPatience leaves time to touch a security key.
const keyPatience = time.Minute

// standIn is the [Access.Key] of a provider with a key command. Its [Link] puts the
// key of the moment in its place.
const standIn = "agentrt-stand-in-for-a-key"

// A KeyCommand runs a provider's api_key_command when a key is first wanted, and again
// when that one is refused. It is safe for concurrent use.
type KeyCommand struct {
	spec proc.Spec
	// box is nil unless agents could have changed what it runs.
	box *sandbox.Box

	// A run belongs to no request, so that one with little patience does not cut short
	// a sign-in that the next would have to begin again.
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu     sync.Mutex
	latest *keyRun
}

// A keyRun has its result once done is closed.
type keyRun struct {
	done chan struct{}
	key  string
	err  error
}

// spent reports whether the run has ended with nothing, or with the refused key.
func (r *keyRun) spent(refused string) bool {
	select {
	case <-r.done:
		return r.err != nil || r.key == refused
	default:
		return false
	}
}

// NewKeyCommand returns nil for a provider without one. env is added to its environment.
//
// It needs the user's credentials, so it runs outside the sandbox, and there takes nothing
// from where agents write. One that names a file of theirs gets no more than they do.
func NewKeyCommand(file *config.Org, p *config.Provider, site *sandbox.Site, env []string) *KeyCommand {
	if len(p.KeyCommand) == 0 {
		return nil
	}
	k := &KeyCommand{spec: proc.Spec{
		Path: p.KeyCommand[0], Args: p.KeyCommand[1:], Dir: filepath.Dir(file.File), Env: slices.Concat(proc.Environ(), env),
	}}
	k.life, k.end = context.WithCancel(context.Background())
	if open := openFolders(file); KeyCommandConfined(file, p) {
		k.box = site.Box(sandbox.Needs{
			Name: "key." + p.Name, Settings: file.Sandbox.Settings, Table: file.Sandbox.Table,
			Dir: file.Workspace.Path, ReadOnly: file.Workspace.Mode != config.Shared,
			Commands: [][]string{p.KeyCommand}, Beside: k.spec.Dir, Env: slices.Concat(k.spec.Env, p.Environ()),
		})
	} else if len(open) > 0 {
		path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), open.reach)
		k.spec.Env = append(k.spec.Env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
		if open.reach(k.spec.Dir) { // git, make and "python -m" all obey the folder that they start in
			k.spec.Dir = neutralFolder()
		}
	}
	k.spec.Env = append(k.spec.Env, p.Environ()...)
	return k
}

// A keyFailure is why a key command gave no key. It never holds the command's stdout.
type keyFailure struct{ cause, hint string }

func (f *keyFailure) Error() string { return f.cause }

// key returns the latest key, unless that is the refused one. So requests that are
// refused together run the command once. printed hears of a key before anyone has it.
func (k *KeyCommand) key(ctx context.Context, refused string, secrets *secret.Set, printed func(string)) (string, error) {
	k.mu.Lock()
	r := k.latest
	if r == nil || r.spent(refused) {
		r = &keyRun{done: make(chan struct{})}
		k.latest = r
		k.running.Go(func() {
			defer close(r.done)
			said, err := run(k.life, k.box, k.spec, keyPatience)
			key := strings.TrimSpace(said.stdout)
			if r.err = k.check(key, said, err, secrets); r.err == nil {
				r.key = key
				printed(key)
			}
		})
	}
	k.mu.Unlock()
	select {
	case <-r.done:
		return r.key, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (k *KeyCommand) check(key string, said answer, err error, secrets *secret.Set) error {
	const alone = "make it print the key alone, on one line"
	fail := func(hint, format string, args ...any) error {
		return &keyFailure{fmt.Sprintf("its api_key_command, %s, ", filepath.Base(k.spec.Path)) + fmt.Sprintf(format, args...), hint}
	}
	switch {
	case errors.Is(err, errNoAnswer):
		return fail("sign in with it by hand first: it has no terminal to ask on", "%v", err)
	case err != nil:
		return fail("correct api_key_command, or install that program", "could not be run: %v", err)
	case said.Code != 0:
		hint := "run it by hand, and sign in again if it asks; name any variable that it needs in the provider's env_from"
		if k.box != nil {
			hint = "it ran in the sandbox, because it names a file that agents can change; to let it reach your credentials, move that file out of their folders"
		}
		var own secret.Set // a script that traces itself repeats what it prints
		own.Add(key)
		return fail(hint, "failed: %s", strings.TrimSuffix(said.Status+": "+excerpt(own.String(secrets.String(said.stderr))), ": "))
	case key == "":
		return fail(alone, "printed nothing")
	case !fitsHeader(key) || len(said.stdout) >= maxAnswer || strings.ContainsAny(key, `"{`):
		return fail(alone, "printed more than a key")
	}
	return nil
}

package contract

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A site is the folder of one case.
type site struct{ root string }

func (s site) workspace(name ...string) string { return s.in("workspace", name) }
func (s site) home(name ...string) string      { return s.in("home", name) }
func (s site) private() string                 { return s.in("private", nil) }

// sign is a file through which a process and the case tell each other something.
func (s site) sign(name string) string { return s.in("signs", []string{name}) }

func (s site) in(folder string, name []string) string {
	return filepath.Join(s.root, folder, filepath.Join(name...))
}

// The commands that a model may run, and what they print.
const (
	greetCommand, greeting = "./greet.sh", "greetings-from-the-shell"
	// holdCommand runs until the case releases it.
	holdCommand, released = "./hold.sh", "the-hold-is-released"
)

// The file that a prompt mentions, and what is in it.
const mentioned, mentionedText = "diary.txt", "words-from-the-diary"

// furniture is what a workspace starts with.
func (s site) furniture() map[string]string {
	return map[string]string{
		mentioned:  mentionedText + "\n",
		"greet.sh": fmt.Sprintf("#!/bin/sh\n: >'%s'\necho %s\n", s.sign("greeted"), greeting),
		"hold.sh": fmt.Sprintf("#!/bin/sh\necho $$ >>'%s'\nuntil [ -e '%s' ]; do sleep 0.05; done\necho %s\n",
			s.sign("holders"), s.sign("released"), released),
	}
}

// launcher goes before a CLI's command. It notes the process and its
// environment, and then becomes the CLI.
func (s site) launcher() []string {
	script := fmt.Sprintf(`echo $$ >>'%s'; env >>'%s'; exec "$@"`, s.sign("programs"), s.sign("environment"))
	return []string{"/bin/sh", "-c", script, "sh"}
}

// pids returns the processes that have noted themselves in a sign.
func (s site) pids(sign string) []int {
	var pids []int
	for line := range strings.Lines(contents(s.sign(sign))) {
		if pid, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func signal(pid int, sig os.Signal) error {
	p, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer p.Release() //nolint:errcheck // It only frees a handle.
	return p.Signal(sig)
}

func alive(pid int) bool { return signal(pid, syscall.Signal(0)) == nil }

func create(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(content), 0o700))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// contents is empty for a file that is not there.
func contents(path string) string {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		check(err)
	}
	return string(data)
}

// Package daemon has the system's service manager keep agentrt serve running for the
// user.
package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/kardianos/service"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

const (
	name        = "agentrt"
	description = "agentrt serve: teams of AI agents"
	// stopMargin is added to the time that runs get to finish their turns.
	stopMargin = 30 * time.Second
)

// ErrNotInstalled is the error of [Uninstall] if there is no service.
var ErrNotInstalled = errors.New("no service is installed")

// Settings are what the service runs with. A service manager shows its own files to every
// user, so these are kept apart from them, where only their owner can read.
type Settings struct {
	Files []string `json:"files"`
	Port  int      `json:"port,omitempty"`
	// Env has each variable as NAME=value, keys included.
	Env []string `json:"env"`
}

// SettingsFile is where [Install] keeps the settings, in a state folder.
func SettingsFile(home string) string { return filepath.Join(home, "service.json") }

// Read returns the settings in a file.
func Read(file string) (s Settings, err error) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, fmt.Errorf("the service's settings cannot be read: %w\n  write them again with: agentrt service install", err)
	}
	return s, nil
}

// A job is the service as its manager sees it.
type job struct {
	// command is the program and its arguments.
	command []string
	// patience is how long it may take to stop.
	patience time.Duration
	// log is for a manager that keeps none.
	log string
}

// Install replaces any earlier service with one that runs
// "agentrt service run SETTINGS", and starts it. A stop waits for drain. It returns advice
// on this system's manager.
func Install(home string, s Settings, drain time.Duration) (advice string, err error) {
	program, err := executable()
	if err != nil {
		return "", err
	}
	j := job{command: []string{program, "service", "run", SettingsFile(home)}, patience: drain + stopMargin, log: LogFile(home)}
	config, err := j.configure()
	if err != nil {
		return "", err
	}
	if err := Uninstall(home); err != nil && !errors.Is(err, ErrNotInstalled) {
		return "", err
	}
	managed, err := manage(nil, config)
	if err != nil {
		return "", err
	}
	if err := atomicfile.WriteJSON(SettingsFile(home), s); err != nil {
		return "", fmt.Errorf("the service's settings cannot be written: %w", err)
	}
	if err = managed.Install(); err == nil {
		err = managed.Start()
	}
	if err != nil {
		_ = Uninstall(home) // the first error is the one to mend
		return "", fmt.Errorf("the service cannot be installed: %w\n  %s", err, installHint)
	}
	return j.advice(), nil
}

// LogFile is where the service writes, on a system whose manager keeps no log.
func LogFile(home string) string { return filepath.Join(home, "service.log") }

// executable prefers the name on PATH, which outlasts a package manager's upgrade, to the
// file that it leads to.
func executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath(name); err == nil && filepath.IsAbs(named) {
		a, errA := os.Stat(named)
		b, errB := os.Stat(self)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return named, nil
		}
	}
	return self, nil
}

// Uninstall stops the service, which pauses its runs, and removes it and its settings.
func Uninstall(home string) error {
	if err := os.Remove(SettingsFile(home)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	managed, err := manage(nil, &service.Config{Name: name, Option: service.KeyValue{"UserService": true}})
	if err != nil {
		return err
	}
	return remove(managed)
}

// config has what all systems need to be told.
func (j job) config(options service.KeyValue) *service.Config {
	options["UserService"] = true
	return &service.Config{Name: name, Description: description, Executable: j.command[0], Arguments: j.command[1:], Option: options}
}

package runtime

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// An acceptance is an org as its operator last accepted it. An agent may be able to
// edit the org file, so what runs without the operator runs from this.
type acceptance struct {
	Time     time.Time     `json:"time"`
	File     string        `json:"file"`
	Source   config.Source `json:"source"`
	Name     string        `json:"name"`
	Schedule string        `json:"schedule,omitempty"`
	// Keys tell what a later version changes.
	Keys map[string]string `json:"keys"`
}

var errNotAccepted = errors.New("no valid version of the org file has been accepted yet\n  mend the file, and accept it with: agentrt reload")

func readAcceptance(folder home.Org) (a acceptance, err error) {
	if err := folder.ReadAccepted(&a); err != nil {
		return a, fmt.Errorf("the accepted copy of the org cannot be read: %w\n  accept the org file again with: agentrt reload", err)
	}
	if a.Time.IsZero() {
		return a, errNotAccepted
	}
	return a, nil
}

// Accept makes this version of the org the one that [Host.Serve] runs, and returns how
// it differs from the one before. Call it only at an operator's command. [Org.Start]
// and [Console.Reload] do.
func (o *Org) Accept() (changes []api.Change, err error) {
	if o.copied {
		return nil, nil
	}
	folder, err := home.For(o.host.home, o.file)
	if err == nil {
		changes, err = o.keepIn(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: a copy of it cannot be kept: %w\n  check the state folder's permissions and its disk", o.file, err)
	}
	return changes, o.register()
}

func (o *Org) keepIn(folder home.Org) ([]api.Change, error) {
	lock := flock.New(folder.AcceptedLock())
	if err := errors.Join(folder.Make(), lock.Lock()); err != nil {
		return nil, err
	}
	defer lock.Close()
	file, changes := o.plan.File, []api.Change{}
	now := acceptance{
		Time: time.Now(), File: file.File, Source: file.Source, Name: file.Name, Schedule: file.Schedule.String(), Keys: team.Spec(file).Keys(),
	}
	if before, err := readAcceptance(folder); err == nil {
		for _, c := range org.Compare(before.Keys, now.Keys) {
			changes = append(changes, api.Change(c))
		}
	}
	return changes, folder.KeepAccepted(now)
}

// loadAccepted is like [Host.Load], from the accepted copy.
func (h *Host) loadAccepted(ctx context.Context, folder home.Org) (*Org, error) {
	a, err := readAcceptance(folder)
	if err != nil {
		return nil, err
	}
	// Another folder would have other books, and so a new day's budget.
	if now, err := home.For(h.home, a.File); err != nil || now != folder {
		return nil, fmt.Errorf("%s now leads to another file than the one that was accepted\n  put that back, or serve the other", a.File)
	}
	o, err := h.load(ctx, a.Source, a.File)
	if err != nil {
		return nil, err
	}
	o.copied = true
	return o, nil
}

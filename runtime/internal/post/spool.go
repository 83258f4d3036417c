package post

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

// maxWaiting is how many parcels an org's spool holds.
const maxWaiting = 1000

// A parcel is a file in waiting until the org has committed it. It then leaves a blank
// one of the same name in taken, by which a sender's retry is known.
const waiting, taken, suffix = "waiting", "taken", ".json"

func (o Office) keep(p org.Parcel) error {
	keys, err := o.keys()
	switch {
	case err != nil:
		return err
	case slices.Contains(keys, p.Key), o.wasTaken(p.Key):
		return nil
	case len(keys) >= maxWaiting:
		return fmt.Errorf("%d messages wait for that org already; send it after they are read", maxWaiting)
	}
	return atomicfile.WriteJSON(o.path(waiting, p.Key+suffix), p)
}

// keys lists the waiting parcels, each sender's in order.
func (o Office) keys() ([]string, error) {
	entries, err := os.ReadDir(o.path(waiting))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var keys []string
	for _, entry := range entries {
		if key, whole := strings.CutSuffix(entry.Name(), suffix); whole {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// parcel reads one that waits. Under another key than its own, the org could take it for a
// repeat and drop it, or take it twice.
func (o Office) parcel(key string) (p org.Parcel, err error) {
	if err = read(o.path(waiting, key+suffix), &p); err == nil && p.Key != key {
		err = fmt.Errorf("its key is %q, which is not its name", p.Key)
	}
	return p, err
}

func (o Office) wasTaken(key string) bool {
	_, err := os.Stat(o.path(taken, key))
	return err == nil
}

// strike removes a parcel that the org has committed.
func (o Office) strike(key string) error {
	if !o.wasTaken(key) {
		if err := atomicfile.WriteJSON(o.path(taken, key), nil); err != nil {
			return err
		}
	}
	if err := os.Remove(o.path(waiting, key+suffix)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Collect gives the waiting parcels to commit, one at a time, and strikes those that it
// takes. One that it refuses stays, with all that follow for the same role.
//
// last is the key of the last one that was committed, if any, which a kill can leave unstruck.
func (o Office) Collect(last string, commit func(org.Parcel) error) error {
	if last != "" {
		if err := o.strike(last); err != nil {
			return err
		}
	}
	keys, err := o.keys()
	held := map[string]bool{}
	for _, key := range keys {
		if !o.wasTaken(key) {
			p, bad := o.parcel(key)
			if bad != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w; mend or delete that file", o.path(waiting, key+suffix), bad))
				continue
			}
			if to := strings.ToLower(p.To); held[to] || commit(p) != nil {
				held[to] = true
				continue
			}
		}
		if err := o.strike(key); err != nil {
			return err
		}
	}
	return err
}

// Pressing returns the key of the last waiting parcel that is worth waking the org for, or
// nothing.
func (o Office) Pressing() string {
	keys, _ := o.keys() // Collect reports what cannot be read
	for _, key := range slices.Backward(keys) {
		if p, bad := o.parcel(key); bad == nil && !p.Quiet && !o.wasTaken(key) {
			return key
		}
	}
	return ""
}

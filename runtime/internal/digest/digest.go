// Package digest folds a run's journal into what people ask about its past: who worked
// and waited when, what that cost, and what was written, denied and decided.
//
// A digest replays the journal through the core, so it repeats none of the core's rules.
// It is kept in the store, and each reader folds only the events that came after.
package digest

import (
	"encoding/json"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

// A Digest is a run up to some event. What its methods return shares no memory with it.
type Digest struct {
	state *org.State
	// seq is that of the last event that is in the journal.
	seq int64
	// live says that this process drives the run, so that its time goes on.
	live bool
	parts
}

// parts are all that a digest knows beyond the state.
type parts struct {
	Timeline timeline `json:"timeline"`
	Costs    costs    `json:"costs"`
	Memory   memory   `json:"memory"`
	Conduct  conduct  `json:"conduct"`
	Index    index    `json:"index"`
}

func empty() *Digest { return &Digest{state: &org.State{}} }

// An entry is a line of the journal.
type entry struct {
	org.Record
	line []byte
	// at is its time in the digest's milliseconds.
	at int64
}

func fields[T any](e entry) (event T) {
	_ = json.Unmarshal(e.line, &event) // the core has decoded the same line
	return event
}

// add folds in the journal's next line. After an error the digest is of no use.
func (d *Digest) add(line []byte) error {
	record, err := org.Decode(line)
	if err != nil {
		return err
	}
	if d.state.Seq > 0 {
		d.Timeline.advance(d.state, d.since(record.Time))
	}
	e := entry{Record: record, line: line, at: d.Timeline.EndMS}
	// A call's model is known only until it is settled.
	d.Costs.note(d.state, e)
	was := resident(d.state, e.Role)
	if err := d.state.Apply(record); err != nil {
		return err
	}
	if is := resident(d.state, e.Role); is != was {
		d.Memory.grow(is-was, e.at)
	}
	d.Timeline.stir(e.Role)
	d.Conduct.note(e)
	return nil
}

// recover shows a run that was killed as it will be once it is recovered, like its
// status. The digest is then ahead of the journal, and must not be saved or added to.
func (d *Digest) recover() error {
	if d.state.State != org.Running {
		return nil
	}
	snapshot, err := d.state.Snapshot()
	if err != nil {
		return err
	}
	scout, err := org.FromSnapshot(org.SnapshotVersion, snapshot)
	if err != nil {
		return err
	}
	records, _, err := scout.Decide(time.Now(), org.Recover{})
	if err != nil {
		return err
	}
	for _, record := range records {
		line, err := record.Encode()
		if err == nil {
			err = d.add(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Digest) since(t time.Time) int64 { return t.Sub(d.state.Started).Milliseconds() }

// timelineAt returns a copy of the timeline with no span open, which for a live run reaches to now.
func (d *Digest) timelineAt(now time.Time) timeline {
	t := d.Timeline.clone()
	if d.live && d.state.State == org.Running {
		t.advance(d.state, d.since(now))
	}
	t.closeAll()
	return t
}

// OverTime returns the timeline and the series.
func (d *Digest) OverTime(now time.Time) api.Digest {
	t := d.timelineAt(now)
	out := api.Digest{
		Run: d.state.Run, Seq: d.seq, Started: d.state.Started, EndMS: t.EndMS,
		Lanes: []api.Lane{}, Paused: t.Pauses.spans(), Spend: d.Costs.points(), Memory: d.Memory.points(),
	}
	for _, r := range d.state.Roles {
		if id, sub := rootOf(r.ID); !sub {
			l := t.lane(id)
			out.Lanes = append(out.Lanes, api.Lane{Role: id, Spans: l.Track.spans(), Time: l.Own})
		}
	}
	return out
}

// rootOf returns the role that an agent works for, and whether it is a sub-agent. There
// is no end to those, so a digest counts them all under their role.
func rootOf(agent string) (role string, sub bool) { return org.Root(agent), org.Depth(agent) > 0 }

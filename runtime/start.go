package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/post"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// ErrDiskFull is wrapped by the error of whatever could not be stored for lack of
// room. Nothing is lost, and the same call works once there is room.
var ErrDiskFull = store.ErrDiskFull

// ErrRunning is wrapped by the error of what cannot be done while another process
// runs the org.
var ErrRunning = errors.New("it is already running in another process")

// RunOptions say which run [Org.Start] starts.
type RunOptions struct {
	_ growing
	// Task replaces the org file's goal. It is refused if an unfinished run has
	// another.
	Task string
	// Fresh gives up an unfinished run, where Start would continue it.
	Fresh bool
	// From names a run, or is "last". The new run has Task as its goal and a new budget, and
	// goes on with that one's branch or files, and with its lead's conversation.
	From string

	// Unattended is as the org file's key: what would need a person is denied. Like the
	// options below, it holds until the run pauses or ends.
	Unattended bool
	// For is how long the run may work. The lead is warned at four fifths of that, and at
	// its end the run stops as after [Run.Stop]. 0 is no limit.
	For time.Duration
	// Out is a folder into which workspace.outputs are copied. See [Run.Outputs].
	Out string
	// KeepAwake holds off the machine's sleep while the run has work. Where that cannot be
	// done, [api.Status.SleepError] says why.
	KeepAwake bool
	// Trace is a folder in which to record each session that this process holds, without
	// secrets. [Host.TestPlugin] replays the files.
	Trace string

	// sameShift keeps the Unattended and For of a run that is resumed without its operator.
	sameShift bool
}

// refusal says why the org cannot be started so, whatever its runs are.
func (o *Org) refusal(opts RunOptions) error {
	switch missing := o.Missing(); {
	case opts.From != "" && cleanGoal(opts.Task) == "":
		return errors.New("a follow-up needs a goal of its own\n  give one with --task")
	case opts.For < 0:
		return fmt.Errorf("a run cannot work for %s\n  give --for a time such as 50m", opts.For)
	case len(missing) > 0:
		return Problems(missing)
	case opts.Unattended && len(o.plan.File.NeedsPerson) > 0:
		return publish(o.plan.File.NeedsPerson)
	}
	return nil
}

// Start continues the org's unfinished run, or begins a new one. After an error
// nothing was started or spent. It also does as [Org.Accept] does.
//
// ctx bounds only the start. The run goes on until it has an outcome or pauses.
func (o *Org) Start(ctx context.Context, opts RunOptions) (_ *Run, err error) {
	shift := org.NewShift(time.Now(), opts.For, opts.Unattended)
	if err := o.refusal(opts); err != nil {
		return nil, err
	}
	// This takes longer than all that follows.
	o.plan.Modules[o.plan.File.Roles[0].Provider.Runner.Name].Preload()
	traces, err := traceFolder(opts.Trace)
	if err != nil {
		return nil, err
	}
	folder, err := home.For(o.host.home, o.file)
	if err != nil {
		return nil, err
	}
	st, err := o.takeStore(ctx, folder)
	if err != nil {
		return nil, err
	}
	run := &Run{folder: folder, store: st, launched: make(chan struct{})}
	defer func() {
		if err != nil {
			err = errors.Join(err, run.release())
		}
	}()

	unfinished, err := history{store: st}.unfinished(ctx)
	if err != nil {
		return nil, err
	}
	earlier, err := o.earlier(ctx, history{store: st}, folder, unfinished, opts)
	if err != nil {
		return nil, err
	}
	if run.destination, err = o.destination(opts.Out); err != nil {
		return nil, err
	}
	resume, id := unfinished != nil && !opts.Fresh, newRunID()
	var site team.Site
	var choices []org.Choice
	if resume {
		choices = unfinished.Choices()
		site, err = o.resumeSite(folder, unfinished, opts.Task)
	} else {
		site, err = o.newSite(ctx, folder.Run(id), opts.Task, earlier)
	}
	if err != nil {
		return nil, err
	}
	if resume && opts.sameShift {
		shift = unfinished.Shift
	}
	site.Post, site.Traces, site.Unattended = post.For(o.host.home, folder.ID), traces, shift.Unattended
	run.pool = o.host.admitter.Pool(team.Limits(o.plan.File), run.notePressure)
	run.team = team.New(site, run.pool)
	spec, err := run.team.Adopt(o.plan, choices)
	if err != nil {
		return nil, err
	}
	if err := run.team.Connect(ctx, o.plan.File); err != nil {
		return nil, err
	}
	state, inputs := unfinished, []org.Input(nil)
	if resume {
		if err := run.team.Resume(spec.Revision); err != nil {
			return nil, fmt.Errorf("run %s is unfinished, and %w\n  put that back, or %s", unfinished.Run, err, giveUp)
		}
		inputs, run.from = recoverThen(unfinished, org.Resume{Spec: spec, Shift: shift}), unfinished.Seq
	} else {
		start := org.Start{Run: id, Goal: site.Goal, Workspace: site.Workspace, Spec: spec, Shift: shift}
		if start.Books, err = (history{store: st}).books(ctx, folder); err != nil {
			return nil, err
		}
		if err := run.begin(ctx, &start, earlier); err != nil {
			return nil, errors.Join(err, site.Dir.Remove())
		}
		state, inputs = &org.State{}, []org.Input{start}
	}
	if unfinished != nil && opts.Fresh && unfinished != earlier {
		if run.abandoned, err = abandon(ctx, st, folder, unfinished, "it was given up for a fresh run"); err != nil {
			return nil, err
		}
	}
	if err := run.openMemory(ctx, cmp.Or(state.Run, id)); err != nil {
		return nil, err
	}
	if opts.KeepAwake {
		run.vigil.hold()
	}
	if err := run.launch(o, state, inputs); err != nil {
		return nil, err
	}
	run.collecting.Go(func() { collectPost(site.Post, run.live.engine) })
	if opts.KeepAwake {
		run.collecting.Go(func() { run.vigil.keep(run.live.engine, run.from) })
	}
	return run, nil
}

// begin readies the workspace of a new run, and completes its first input. earlier is nil
// unless it is a follow-up. If it is unfinished it is given up, which puts its work away, but
// only once the workspace can no longer refuse the new run.
func (r *Run) begin(ctx context.Context, start *org.Start, earlier *org.State) (err error) {
	var checkout org.Checkout
	if earlier != nil {
		checkout = earlier.Checkout
	}
	if start.Checkout, err = r.team.Begin(ctx, start.Spec.Revision, checkout); err != nil || earlier == nil {
		return err
	}
	if !earlier.State.Ended() {
		if r.abandoned, err = abandon(ctx, r.store, r.folder, earlier, "it was given up for a follow-up"); err != nil {
			return err
		}
	}
	start.Earlier, err = r.team.Inherit(ctx, earlier, start.Spec.Roles[0])
	return err
}

// recoverThen returns the inputs that recover a run and then do next. A run that
// was killed after its outcome was declared has only to end, unless it has trees to
// put away.
func recoverThen(state *org.State, next org.Input) []org.Input {
	if state.Stop != nil && state.Stop.State.Ended() && state.Checkout.Branch == "" {
		return []org.Input{org.Recover{}}
	}
	return []org.Input{org.Recover{}, next}
}

// takeStore waits out a command that is only reading the store, but not a run.
func (o *Org) takeStore(ctx context.Context, folder home.Org) (*store.Store, error) {
	if err := folder.Make(); err != nil {
		return nil, noStateFolder(err)
	}
	st, client, err := reach(ctx, folder, store.Open)
	if client != nil {
		return nil, fmt.Errorf("org %s: %w\n  see it with: agentrt status", o.Name(), ErrRunning)
	}
	return st, err
}

func newRunID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
}

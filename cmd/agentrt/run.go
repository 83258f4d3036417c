package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// slowStart is how long a start may take without a word.
const slowStart = 3 * time.Second

// A liveRun is at work in this process, as a [runtime.Run], or in another.
type liveRun interface {
	Resumed() bool
	Status(context.Context) (api.Status, error)
	Events(context.Context) iter.Seq2[api.Event, error]
	Decide(ctx context.Context, request string, d api.Decision) error
	Stop(reason string)
	Kill(reason string)
	Wait() (api.Status, error)
}

type runOptions struct {
	runtime.RunOptions
	file                  view.File
	asJSON, plain, detach bool
}

func runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Take the org's goal to an outcome, or continue its unfinished run",
		Long: "Take the org's goal to an outcome, or continue its unfinished run.\n" +
			"A run that another process holds paused is released, and followed from here.\n" +
			"Ctrl-C pauses the run once its turns have finished, and a second one at once.\n\n" +
			"It exits with 0 if the goal was achieved, 1 if the run ended partial or failed,\n" +
			"2 if nothing was started, and 3 if the run is paused.",
		Args:              atMost(1),
		ValidArgsFunction: completeFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			files := orgFiles(cmd, args)
			switch {
			case len(files) > 1:
				return usageError(cmd, "name the org file either with -f or as the argument")
			case cmd.Flag("task").Changed && strings.TrimSpace(o.Task) == "":
				return usageError(cmd, "--task is empty")
			case cmd.Flag("from").Changed && o.From == "":
				return usageError(cmd, "--from is empty; name a run, or say last")
			case cmd.Flag("out").Changed && o.Out == "":
				return usageError(cmd, "--out is empty")
			case cmd.Flag("for").Changed && o.For <= 0:
				return usageError(cmd, "--for needs a time above zero, such as 50m")
			case cmd.Flag("trace").Changed && o.Trace == "":
				return usageError(cmd, "--trace is empty")
			}
			o.file = files[0]
			// An error's next steps are for the file in the flag.
			if err := cmd.Flag("file").Value.Set(string(o.file)); err != nil {
				return err
			}
			if o.detach {
				return o.handOver(cmd)
			}
			return o.run(cmd.Context())
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &o.asJSON, "every event, as one JSON object a line")
	cmd.Flags().StringVar(&o.Task, "task", "", "the goal as `TEXT`, in place of the file's")
	cmd.Flags().BoolVar(&o.Fresh, "fresh", false, "give up an unfinished run, and start a new one")
	cmd.Flags().StringVar(&o.Trace, "trace", "", "record each session in `DIR`, for plugin test --replay")
	cmd.Flags().StringVar(&o.From, "from", "", "build on the work of `RUN`, or of the last, with a new --task")
	cmd.Flags().BoolVar(&o.Unattended, "unattended", false, "ask nobody: deny whatever needs approval")
	cmd.Flags().Var(timeFlag{&o.For}, "for", "pause the run after `TIME`, such as 50m or 8h")
	cmd.Flags().StringVar(&o.Out, "out", "", "copy workspace.outputs into `DIR`, whatever the outcome")
	cmd.Flags().BoolVar(&o.KeepAwake, "keep-awake", false, "keep this machine from sleeping while there is work")
	_ = cmd.RegisterFlagCompletionFunc("from", completeRuns) // these fail only for a flag that is not there
	_ = cmd.MarkFlagDirname("out")
	cmd.Flags().BoolVar(&o.detach, "detach", false, "have agentrt serve run it, and return at once")
	cmd.Flags().BoolVar(&o.plain, "plain", false, "print lines even on a terminal, in place of the whole-screen view")
	return cmd
}

func (o runOptions) run(ctx context.Context) error {
	signals := catchSignals()
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer host.Close()

	starting, started := signals.during(ctx)
	org, run, err := o.start(starting, host)
	early := started()
	if early != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintf(os.Stderr, "%s before anything was started\n  start again with the same command\n", reasonFor(early))
		return exitPaused
	} else if err != nil {
		return err
	}

	spareMemory()
	p := newProgress(ctx, run, o)
	attending, stop := context.WithCancel(ctx)
	var attendants, readers sync.WaitGroup
	// A third signal ends the process, so the second gives the terminal back.
	viewing, uncover := context.WithCancel(ctx)
	defer uncover()
	attendants.Go(func() {
		signals.stopRun(attending, early, p.stop, func(reason string) {
			uncover()
			run.Kill(reason)
		})
	})
	if remote, ok := run.(remoteRun); ok {
		p.print(view.Joining(p.style(), o.file, remote.found))
	} else {
		p.print(view.Opening(p.style(), o.file, org, p.status(), run.Resumed(), o.Task))
	}
	if o.asJSON {
		readers.Go(func() { p.printEvents(ctx) })
	} else if !o.plain && tty.Attended() {
		p.cover(viewing, host.Console(string(o.file)), signals.interrupt)
	}
	p.follow(ctx)
	readers.Wait()
	status, err := run.Wait()
	stop()
	attendants.Wait()

	if err != nil {
		fmt.Fprintf(os.Stderr, "%sthe run is as it was last stored; continue it with: %s\n", o.file.Error(err), o.file.Command("run"))
		return p.showOutputs(exitPaused)
	}
	if !o.asJSON {
		p.print("\n")
	}
	// The end belongs on stdout, unless the events have that or it is closed.
	if o.asJSON || printText(view.Ending(tty.StyleOf(os.Stdout), o.file, status)) != nil {
		p.print(view.Ending(p.style(), o.file, status))
	}
	return p.showOutputs(exitFor(status.State))
}

func (o runOptions) start(ctx context.Context, host *runtime.Host) (*runtime.Org, liveRun, error) {
	slow := time.AfterFunc(slowStart, func() {
		fmt.Fprintln(os.Stderr, "still starting: it may be compiling plugins, copying or setting up the workspace, or waiting for the store")
	})
	defer slow.Stop()
	org, err := host.Load(ctx, string(o.file))
	if err != nil {
		return nil, nil, err
	}
	fmt.Fprint(os.Stderr, view.Warnings(tty.StyleOf(os.Stderr), org.Warnings()))
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	run, err := org.Start(ctx, o.RunOptions)
	if err == nil {
		if !run.Resumed() { // a run that is resumed tells of them itself
			fmt.Fprint(os.Stderr, view.Accepted(o.file, run.Accepted()))
		}
		fmt.Fprint(os.Stderr, view.Abandoned(tty.StyleOf(os.Stderr), run.Abandoned()))
		return org, run, nil
	}
	// The process that holds a run has the keys and programs that this one may lack.
	if errors.Is(err, runtime.ErrRunning) || len(org.Missing()) > 0 {
		console := host.Console(string(o.file))
		if status, unseen := console.Status(ctx); unseen == nil && status.Held && o.continues(status) {
			return org, remoteRun{console, status}, console.Control(ctx, api.Release)
		}
	}
	return nil, nil, err
}

// continues reports whether the options ask for that run, and for nothing that only its own
// process could do.
func (o runOptions) continues(run api.Status) bool {
	return reflect.DeepEqual(o.RunOptions, runtime.RunOptions{Task: o.Task}) && (o.Task == "" || strings.TrimSpace(o.Task) == run.Goal)
}

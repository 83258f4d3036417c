package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/runtime"
)

type workerOptions struct {
	runtime.WorkerOptions
	drain  time.Duration
	asJSON bool
}

func workerCommand() *cobra.Command {
	o := workerOptions{drain: 2 * time.Minute}
	cmd := &cobra.Command{
		Use:   "worker --nats URL --label L",
		Short: "Lend this machine to roles of orgs that run elsewhere",
		Long: "Run the programs and workspace tools of roles that have worker = \"L\", for any org that uses the\n" +
			"same NATS server. It needs no org file and no key: model calls go through the org's own machine.\n" +
			"Ctrl-C or SIGTERM lets each role finish its turn and move on, and a second one cuts turns off.",
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error { return o.work(cmd.Context(), catchSignals()) },
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&o.NATS, "nats", "", "the `URL` of the NATS server")
	f.StringSliceVar(&o.Labels, "label", nil, "run roles that have worker = `L`; may be repeated")
	f.IntVar(&o.Capacity, "capacity", 4, "hold at most `N` roles at once, each with its sub-agents")
	f.StringVar(&o.MemoryReserve, "memory-reserve", "1GiB", "keep this `SIZE` of memory free")
	f.StringVar(&o.MemoryLimit, "memory-limit", "", "the `SIZE` that all roles may take together (default: no limit)")
	f.StringArrayVar(&o.Orgs, "org", nil, "serve only the org of this `NAME`; may be repeated (default: any)")
	f.StringArrayVar(&o.Programs, "program", nil, "start only this `PROGRAM`, or with \"shell\" commands; may be repeated (default: any)")
	f.StringVar(&o.Name, "name", "", "the `NAME` that hosts show (default: the machine's, and four letters)")
	f.Var(timeFlag{&o.drain}, "drain", "the `TIME` that a stop lets running turns take")
	f.StringVar(&o.Credentials, "credentials", "", "log in with this .creds or nkey `FILE`")
	f.StringVar(&o.TokenEnv, "token-env", "", "log in with the token in this `VARIABLE`")
	f.StringVar(&o.User, "user", "", "log in under this `NAME`, with --password-env")
	f.StringVar(&o.PasswordEnv, "password-env", "", "the `VARIABLE` that holds the password")
	f.StringVar(&o.TLSCA, "tls-ca", "", "trust the authority in this PEM `FILE`, and not the system's")
	f.StringVar(&o.TLSCert, "tls-cert", "", "present the client certificate in this `FILE`, with --tls-key")
	f.StringVar(&o.TLSKey, "tls-key", "", "the `FILE` with that certificate's key")
	unreadFileFlag(cmd)
	jsonFlag(cmd, &o.asJSON, "who comes and goes, as one JSON object a line")
	return cmd
}

func (o workerOptions) work(ctx context.Context, signals stopSignals) error {
	if o.Capacity < 1 {
		return errors.New("--capacity must be at least 1\n  give the number of roles that this machine can hold at once")
	}
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer host.Close()
	o.Notify = o.print
	worker, err := host.Work(ctx, o.WorkerOptions)
	if err != nil {
		return err
	}
	attending, stop := context.WithCancel(ctx)
	defer stop()
	go signals.stopRun(attending, nil, func(reason string) {
		worker.Stop()
		time.AfterFunc(o.drain, worker.Kill)
		// stderr may be blocked, and a second signal has to be heard.
		go fmt.Fprintf(os.Stderr, "%s: roles get %s to finish their turns; %s\n", reason, o.drain, stopAtOnce)
	}, func(string) { worker.Kill() })

	fmt.Fprintf(os.Stderr, "worker %s takes roles with the label %s, up to %d at once\n", worker.Name(), strings.Join(o.Labels, " or "), o.Capacity)
	worker.Wait()
	return nil
}

func (o workerOptions) print(e runtime.WorkerEvent) {
	if o.asJSON && printJSON(e) == nil {
		return
	}
	text := e.Role + " of " + e.Org
	switch {
	case e.Type == "server.lost":
		text = e.Reason + "; the worker takes no roles until it is back, and keeps trying"
	case e.Type == "server.back":
		text = "the NATS server is back"
	case e.Type == "role.arrived":
		text += " arrives from " + e.Host
	case e.Reason != "":
		text += " is stopped, because " + e.Reason
	default:
		text += " leaves"
	}
	fmt.Fprintln(os.Stderr, e.Time.Format(time.TimeOnly), safe.Line(text))
}

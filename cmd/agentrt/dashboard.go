package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
)

func dashboardCommand() *cobra.Command {
	var noOpen, asJSON bool
	var port int
	cmd := &cobra.Command{
		Use:               "dashboard [FILE...]",
		Short:             "Watch and steer orgs in a browser, whether or not they are running",
		ValidArgsFunction: completeFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			host, err := runtime.Open(runtime.Options{})
			if err != nil {
				return err
			}
			defer host.Close()

			var files []string
			for _, file := range orgFiles(cmd, args) {
				// An org's runs outlast its file, so only the lack of both is a mistake.
				if _, err := os.Stat(string(file)); err != nil {
					if _, err := host.Console(string(file)).Status(ctx); err != nil {
						return err
					}
				}
				files = append(files, string(file))
			}
			listener, err := host.Listen(files, runtime.ListenOptions{Port: port})
			if err != nil {
				return err
			}
			offer := func() error { return printLink(listener, asJSON) }
			if err := offer(); err != nil {
				return errors.Join(err, listener.Close())
			}
			fmt.Fprintln(os.Stderr, "This link logs in one browser, within 10 minutes. Ctrl-C ends the dashboard, and no run.")
			if !noOpen {
				openBrowser(listener)
			}
			if tty.Attended() {
				go offerLinks(offer)
			}
			<-ctx.Done()
			return listener.Close()
		},
	}
	fileFlag(cmd)
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link, and open no browser")
	portFlag(cmd, &port)
	jsonFlag(cmd, &asJSON, "the link as JSON")
	return cmd
}

// dashboardLink is what dashboard --json prints.
type dashboardLink struct {
	Link string `json:"link"`
}

func printLink(listener *runtime.Listener, asJSON bool) error {
	if asJSON {
		return printJSON(dashboardLink{listener.DashboardLink()})
	}
	return printText(listener.DashboardLink() + "\n")
}

func openBrowser(listener *runtime.Listener) {
	complain := func(err error) {
		if err != nil {
			fmt.Fprint(os.Stderr, view.Error(fmt.Errorf("no browser was opened: %w\n  open the link yourself", err)))
		}
	}
	page, err := listener.DashboardFile()
	if complain(err); err == nil {
		fmt.Fprintln(os.Stderr, "If your browser does not show the dashboard, open the link yourself.")
		browser.Stdout, browser.Stderr = nil, nil
		go func() { complain(browser.OpenFile(page)) }() // which may not return until the browser is closed
	}
}

func offerLinks(offer func() error) {
	fmt.Fprintln(os.Stderr, "Press Enter for another link.")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if err := offer(); err != nil {
			fmt.Fprint(os.Stderr, view.Error(err))
		}
	}
}

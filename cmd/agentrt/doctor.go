package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime"
)

func doctorCommand() *cobra.Command {
	var asJSON, call bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the programs, keys and logins that an org needs",
		Long: "Show each provider's program, version, key or login, billing and endpoint, and how\n" +
			"to fix what is wrong. Without an org file, show every runner. No model is called,\n" +
			"unless --call is given.",
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			file := orgFile(cmd)
			if _, err := os.Lstat(string(file)); errors.Is(err, fs.ErrNotExist) && !cmd.Flag("file").Changed {
				file = ""
			}
			d, err := diagnose(cmd.Context(), file, call)
			if err == nil {
				err = d.print(asJSON)
			}
			if err == nil && !d.OK {
				return exitRefused
			}
			return err
		},
	}
	fileFlag(cmd)
	cmd.Flags().BoolVar(&call, "call", false, "ask each provider's model for one tiny tool call, which spends")
	jsonFlag(cmd, &asJSON, "the findings as JSON")
	return cmd
}

// A diagnosis is what doctor finds for an org file, or with none for every runner.
type diagnosis struct {
	File view.File `json:"file,omitempty"`
	Org  string    `json:"org,omitempty"`
	OK   bool      `json:"ok"`
	// Errors are the mistakes in the file.
	Errors runtime.Problems `json:"errors"`
	runtime.Checkup
}

func diagnose(ctx context.Context, file view.File, call bool) (diagnosis, error) {
	d := diagnosis{File: file, Errors: runtime.Problems{}}
	if call && file == "" {
		return d, errNothingToCall
	}
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return d, err
	}
	defer host.Close()
	if file == "" {
		d.Checkup, err = host.Checkup(ctx)
		d.OK = true
		return d, err
	}
	org, err := host.Load(ctx, string(file))
	if errors.As(err, &d.Errors) {
		d.Providers, d.MCPServers = []runtime.ProviderCheck{}, []runtime.ServerCheck{}
		d.Sandbox.Problems = []runtime.Problem{}
		return d, nil
	} else if err != nil {
		return d, err
	}
	d.Checkup, err = checkup(ctx, org, call)
	d.Org, d.OK = org.Name(), d.Checkup.OK()
	return d, err
}

func (d diagnosis) print(asJSON bool) error {
	if asJSON {
		return printJSON(d)
	}
	if len(d.Errors) > 0 {
		return d.Errors
	}
	c := &chart{Style: tty.StyleOf(os.Stdout)}
	for _, p := range d.Providers {
		c.provider(p, d.File != "")
	}
	for _, server := range d.MCPServers {
		c.heading("MCP server "+server.Name, server.Problems)
		c.problems(server.Problems)
	}
	if d.NATS != nil {
		c.heading("NATS server "+d.NATS.Name, d.NATS.Problems)
		c.problems(d.NATS.Problems)
	}
	c.sandbox(d.Sandbox)
	switch {
	case d.File == "":
		c.WriteString("there is no " + view.DefaultFile + " here, so these are all the runners; write one with: agentrt init\n")
	case d.OK:
		c.WriteString("org " + safe.Line(d.Org) + " has all that it needs; " + d.tried() + "\n")
	default:
		c.WriteString("org " + safe.Line(d.Org) + " cannot run until that is fixed\n")
	}
	return printText(c.String())
}

// A chart collects the lines of a diagnosis. None is wrapped, since most hold a
// path or a command to copy.
type chart struct {
	tty.Style
	strings.Builder
}

func (c *chart) heading(title string, problems []runtime.Problem) {
	state := c.Paint(tty.Good, "ready")
	if len(problems) > 0 {
		state = c.Paint(tty.Bad, "not ready")
	}
	fmt.Fprintf(c, "%s: %s\n", c.Paint(tty.Strong, safe.Line(title)), state)
}

func (c *chart) field(tone tty.Tone, label, text string) {
	if text != "" {
		fmt.Fprintf(c, "  %s%s\n", c.Paint(tone, fmt.Sprintf("%-10s", label)), safe.Line(text))
	}
}

// problems ends a section.
func (c *chart) problems(problems []runtime.Problem) {
	for _, p := range problems {
		if p.Line > 0 {
			p.Cause += fmt.Sprintf(" (%s:%d)", p.File, p.Line)
		}
		c.field(tty.Bad, "problem", p.Cause)
		c.field(tty.Strong, "fix", p.Hint)
	}
	c.WriteString("\n")
}

func (c *chart) provider(p runtime.ProviderCheck, inOrg bool) {
	title := fmt.Sprintf("%s (%s)", p.Runner, p.Manifest.Title)
	if p.Name != p.Runner {
		title = p.Name + ", on " + title
	}
	if !inOrg && slices.Contains(p.Manifest.Requires, hostabi.SettingCommand) {
		fmt.Fprintf(c, "%s: runs the command that an org file gives it\n\n", c.Paint(tty.Strong, safe.Line(title)))
		return
	}
	c.heading(title, p.Problems)
	for _, program := range p.Programs {
		c.field(tty.Faint, "program", program.Path)
		c.field(tty.Faint, "version", versionAgainstTested(program))
	}
	c.field(tty.Faint, "billing", billingOf(p))
	c.field(tty.Faint, "login", strings.ReplaceAll(p.Login, "_", " "))
	c.field(tty.Faint, "endpoint", p.Endpoint)
	c.call(p.Call)
	for _, note := range p.Notes {
		c.field(tty.Warning, "note", note)
	}
	c.problems(p.Problems)
}

func (c *chart) sandbox(s runtime.SandboxCheck) {
	if s.Kind == "" {
		fmt.Fprintf(c, "%s: %s\n", c.Paint(tty.Strong, "sandbox"), c.Paint(tty.Warning, "none"))
		c.field(tty.Warning, "note", s.Missing)
	} else {
		c.heading("sandbox ("+s.Kind+")", s.Problems)
	}
	for _, gap := range s.Gaps {
		c.field(tty.Warning, "note", "this kernel cannot keep an agent from "+gap)
	}
	c.problems(s.Problems)
}

func versionAgainstTested(p runtime.ProgramCheck) string {
	switch {
	case p.Tested == "" || p.Path == "":
		return p.Version
	case p.Version == p.Tested:
		return p.Version + ", as tested"
	}
	return cmp.Or(p.Version, "unknown") + "; tested with " + p.Tested
}

func billingOf(p runtime.ProviderCheck) string {
	switch p.Billing {
	case "key":
		return "per use, to " + view.Key(p.KeyEnv)
	case "login":
		return "to the program's own login"
	case "scripted":
		return "scripted and free"
	}
	return "no key is given"
}

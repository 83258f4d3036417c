package runtime

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/team"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// workspaceOf is where the org file says that a run works, or in worktree mode what
// its trees are checkouts of.
func (o *Org) workspaceOf(dir home.Run) string {
	if ws := o.plan.File.Workspace; ws.Mode != config.Scratch && ws.Mode != config.Empty {
		return ws.Path
	}
	return dir.Scratch()
}

func (o *Org) newSite(ctx context.Context, dir home.Run, task string, earlier *org.State) (team.Site, error) {
	site := team.Site{Goal: cmp.Or(cleanGoal(task), cleanGoal(o.plan.File.Goal)), Workspace: o.workspaceOf(dir), Dir: dir}
	site.Sandboxes = o.sandboxes(dir)
	switch {
	case site.Goal == "":
		return site, Problems{{File: o.file, Cause: "the org has no goal", Hint: `add goal = "…" at the top of the file, or give one with --task`}}
	case len(site.Goal) > mail.MaxText:
		return site, fmt.Errorf("the goal is over %d MiB\n  put the detail in a file in the workspace, and name that", mail.MaxText>>20)
	case earlier != nil && site.Workspace == dir.Scratch():
		return site, workspace.Duplicate(ctx, earlier.Workspace, site.Workspace)
	case o.plan.File.Workspace.Mode == config.Scratch:
		return site, workspace.Scratch(ctx, o.plan.File.Workspace.Path, site.Workspace, o.host.home)
	case o.plan.File.Workspace.Mode == config.Empty:
		return site, os.MkdirAll(site.Workspace, 0o700)
	}
	return site, nil
}

// cleanGoal makes a goal read the same from the journal as it was given.
func cleanGoal(goal string) string { return strings.ToValidUTF8(strings.TrimSpace(goal), "\uFFFD") }

const giveUp = "give it up with: agentrt run --fresh"

func (o *Org) resumeSite(folder home.Org, state *org.State, task string) (team.Site, error) {
	site := team.Site{Goal: state.Goal, Workspace: state.Workspace, Dir: folder.Run(state.Run), Earlier: state.Earlier}
	site.Sandboxes = o.sandboxes(site.Dir)
	if task = cleanGoal(task); task != "" && task != state.Goal {
		return site, fmt.Errorf("run %s is unfinished, and has another goal: %s\n"+
			"  add to it with: agentrt send %s TEXT\n  or %s", state.Run, prompt.Line(state.Goal), state.Roles[0].ID, giveUp)
	}
	if was, is := state.Checkout.Branch != "", o.plan.File.Workspace.Mode == config.Worktree; was != is {
		how := map[bool]string{true: "works", false: "does not work"}[was]
		return site, fmt.Errorf("run %s is unfinished, and %s in worktree mode\n  change workspace.mode back, or %s", state.Run, how, giveUp)
	}
	info, err := os.Stat(state.Workspace)
	if err != nil {
		return site, fmt.Errorf("run %s is unfinished, and its workspace is gone: %w\n  put it back, or %s", state.Run, err, giveUp)
	}
	if wanted, err := os.Stat(o.workspaceOf(site.Dir)); err != nil || !os.SameFile(info, wanted) {
		return site, fmt.Errorf("run %s is unfinished, and works in %s, which [workspace] no longer names\n"+
			"  change that back, or %s", state.Run, state.Workspace, giveUp)
	}
	return site, nil
}

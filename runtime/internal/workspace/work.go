package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// hostCommit is the subject of the commits that the host makes in a role's tree.
const hostCommit = "Work in progress (agentrt)"

// A change is one line of git status.
type change struct{ code, path string }

const untracked, ignored = "??", "!!"

func (c change) unmerged() bool {
	return strings.Contains(c.code, "U") || c.code == "AA" || c.code == "DD"
}

func parseStatus(output string) (changes []change) {
	for _, line := range records(output) {
		if len(line) > 3 {
			changes = append(changes, change{line[:2], line[3:]})
		}
	}
	return changes
}

// status does not look into submodules, where git would obey their configuration.
func (t *tree) status(ctx context.Context, more ...string) ([]change, error) {
	out, err := t.git(ctx, args(append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"}, more...)...))
	return parseStatus(out), err
}

// A work is all that has been done in a tree, committed there.
type work struct {
	// commit is the tree's HEAD, and files the id of its tree object.
	commit, files string
	// since is where it left the run's branch.
	since string
	// empty says that the files are as they were then.
	empty bool
	// nested are folders that are repositories of their own, which git cannot commit.
	nested []string
}

// stage puts the files into the index as they are, apart from what was copied or set
// up. It reports whether the index may differ from HEAD.
func (t *tree) stage(ctx context.Context) (changed bool, nested []string, err error) {
	changes, err := t.status(ctx)
	if err != nil {
		return false, nil, err
	}
	var paths []string
	for _, c := range changes {
		if c.unmerged() && !slices.Contains(t.Conflicts, c.path) {
			t.Conflicts = append(t.Conflicts, c.path)
		}
		switch {
		case c.code == untracked && t.Install.made(c.path):
		case t.asSetUp(c.path):
			// The index has the file as it was before setup, which may be the agent's work.
			changed = changed || c.code[0] != ' '
		case strings.HasSuffix(c.path, "/"):
			nested = append(nested, c.path)
		default:
			changed, paths = true, append(paths, c.path)
		}
	}
	if len(paths) > 0 {
		_, err = t.git(ctx, args("update-index", "--add", "--remove", "--replace", "-z", "--stdin").reading("\x00", paths...))
	}
	return changed, nested, err
}

// unstageProducts takes out what an agent added itself, and must not be committed.
func (t *tree) unstageProducts(ctx context.Context) (changed bool, err error) {
	if len(t.Install.Products) == 0 {
		return false, nil
	}
	out, err := t.git(ctx, args("diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", t.Base))
	added := slices.DeleteFunc(records(out), func(path string) bool { return !t.Install.made(path) })
	if err != nil || len(added) == 0 {
		return false, err
	}
	_, err = t.git(ctx, args("update-index", "--force-remove", "-z", "--stdin").reading("\x00", added...))
	return true, err
}

// commit concludes any merge that is under way, markers and all.
func (t *tree) commit(ctx context.Context) (w work, err error) {
	if err := t.mendGit(ctx); err != nil {
		return w, err
	}
	if w.since, err = t.since(ctx); exitCode(err) > 0 {
		// Its history is broken, or is no longer the repository's.
		w.since, err = t.Base, t.replaceGit(ctx)
	}
	if err != nil {
		return w, err
	}
	changed, nested, err := t.stage(ctx)
	if err != nil {
		return w, err
	}
	removed, err := t.unstageProducts(ctx)
	if err != nil {
		return w, err
	}
	if merging := t.has(mergeHead); changed || removed || merging {
		if err := t.do(ctx, "commit", "--quiet", "--allow-empty", "--no-verify", "--message", hostCommit); err != nil {
			return w, err
		}
		if merging {
			if w.since, err = t.since(ctx); err != nil {
				return w, err
			}
		}
	}
	w.nested = nested
	return w, t.identify(ctx, &w)
}

func (t *tree) since(ctx context.Context) (string, error) {
	return t.git(ctx, args("merge-base", "HEAD", t.Base, t.run.snapshot().Head))
}

// identify fills in what follows from HEAD and w.since.
func (t *tree) identify(ctx context.Context, w *work) error {
	out, err := t.git(ctx, args("rev-parse", "HEAD", "HEAD^{tree}", w.since+"^{tree}"))
	if err != nil {
		return err
	}
	ids := append(strings.Fields(out), "", "", "")
	w.commit, w.files, w.empty = ids[0], ids[1], ids[1] == ids[2]
	return nil
}

// export makes one commit of the work in the user's repository, on top of w.since.
// Nothing of the tree's own history goes with it but the messages.
func (t *tree) export(ctx context.Context, w work, subject string) (string, error) {
	pack, err := os.Create(t.run.ledgerOf(t.Role) + ".pack")
	if err != nil {
		return "", err
	}
	defer os.Remove(pack.Name())
	defer pack.Close()
	call := args("pack-objects", "--quiet", "--revs", "--local", "--stdout", "--window=0").reading("\n", w.files, "^"+w.since+"^{tree}")
	call.stdout = pack
	if _, err := t.git(ctx, call); err != nil {
		return "", err
	}
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if err := t.run.repo.receive(ctx, pack); err != nil {
		return "", err
	}
	log, err := t.git(ctx, args("log", "-z", "--reverse", "--no-merges", "--max-count=100", "--format=%B", w.since+".."+w.commit, "--"))
	if err != nil {
		return "", err
	}
	message := []string{strings.Join(strings.Fields(subject), " ")}
	for _, own := range records(log) {
		if own = strings.TrimSpace(own); own != hostCommit && !strings.HasPrefix(own, shelfSubject) {
			message = append(message, own)
		}
	}
	trailers := fmt.Sprintf("Agentrt-Run: %s\nAgentrt-Role: %s", runID(t.run.dir), t.Role)
	if t.Task != "" {
		trailers += "\nAgentrt-Task: " + t.Task
	}
	return t.run.repo.commit(ctx, w.files, w.since, strings.Join(append(message, trailers), "\n\n"))
}

// relative returns a path of the repository as seen from the workspace's folder.
func (r *Trees) relative(path string) string {
	if rest, inside := strings.CutPrefix(path, r.repo.Prefix); inside {
		return rest
	}
	return strings.Repeat("../", strings.Count(r.repo.Prefix, "/")) + path
}

// mention names the first few paths, on one line whatever they hold.
func mention(paths []string, most int) string {
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		if strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsPrint(r) }) {
			path = strconv.Quote(path)
		}
		names = append(names, path)
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-most)
	}
	return strings.Join(names, ", ")
}

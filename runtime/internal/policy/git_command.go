package policy

import (
	"slices"
	"strings"
)

// Git's own commands, by the level that they need whatever their arguments. No
// alias can take one of these names.
var gitCommands = map[GitLevel]map[string]bool{
	GitRead: set(`annotate archive blame cat-file check-attr check-ignore check-mailmap check-ref-format cherry count-objects describe
		diff diff-files diff-index diff-tree difftool for-each-ref format-patch fsck grep help last-modified log ls-files ls-remote ls-tree
		merge-base merge-tree name-rev patch-id range-diff rev-list rev-parse shortlog show show-branch show-ref status stripspace
		var verify-commit verify-pack verify-tag version whatchanged`),
	GitCommit: set(`add am apply backfill bundle checkout checkout-index cherry-pick clean clone commit commit-graph commit-tree fast-export
		fast-import fetch filter-branch filter-repo gc hash-object index-pack init interpret-trailers maintenance merge merge-file mergetool
		mktag mktree mv pack-objects pack-refs prune pull read-tree rebase repack replace replay rerere reset restore revert rm stage
		switch unpack-objects update-index update-ref write-tree`),
	GitPush: set(`push send-pack http-push send-email imap-send`),
}

// gitFamilies are the commands that only read if their first operand is one of these.
// "" stands for none.
var gitFamilies = map[string][]string{
	"bisect":          {"log", "view", "visualize"},
	"lfs":             {"", "env", "ls-files", "status", "version"},
	"notes":           {"", "list", "show"},
	"p4":              {},
	"reflog":          {"", "show", "list", "exists", "HEAD"},
	"remote":          {"", "show", "get-url"},
	"sparse-checkout": {"list"},
	"stash":           {"list", "show"},
	"submodule":       {"", "status", "summary", "foreach"},
	"subtree":         {},
	"svn":             {"info", "log"},
	"worktree":        {"list"},
}

// gitSenders are the operands with which a family's command writes to a remote.
var gitSenders = map[string][]string{
	"lfs": {"push", "pre-push", "lock", "unlock"}, "p4": {"submit"}, "subtree": {"push"}, "svn": {"dcommit", "branch", "tag", "set-tree"},
}

var (
	listingOptions = usage{long: "sort format points-at contains no-contains merged no-merged"}
	configOptions  = usage{short: "f", long: "file blob type default"}
	// With any other option, branch and tag change something.
	listingFlags = set(`a all r remotes v verbose l list n i ignore-case show-current color no-color column no-column abbrev no-abbrev
		sort format points-at contains no-contains merged no-merged`)
)

// gitNeed returns the level that a subcommand with its arguments needs. That is not
// known for an alias, an add-on, or words that are put together as it runs.
func gitNeed(command []word) (need GitLevel, known bool) {
	if len(command) == 0 {
		return GitRead, true
	}
	name, args := command[0].text, command[1:]
	for level, names := range gitCommands {
		if names[name] {
			return level, true
		}
	}
	reads := false
	switch readers, isFamily := gitFamilies[name]; {
	case isFamily:
		_, operands := usage{short: "Pm", long: "prefix message"}.permute(args)
		verb := first(operands)
		if verb.form != fixed {
			return "", false
		}
		if slices.Contains(gitSenders[name], verb.text) {
			return GitPush, true
		}
		reads = slices.Contains(readers, verb.text)
	case name == "branch" || name == "tag":
		options, operands := listingOptions.permute(args)
		_, lists := firstOf(options, "l", "list", "contains", "no-contains", "merged", "no-merged", "points-at")
		reads = (lists || len(operands) == 0) && !slices.ContainsFunc(sortedKeys(options), func(o string) bool { return !listingFlags[o] })
	case name == "config":
		options, operands := configOptions.permute(args)
		_, gets := firstOf(options, "get", "get-all", "get-regexp", "get-urlmatch", "l", "list")
		_, changes := firstOf(options, "unset", "unset-all", "remove-section", "e", "edit")
		verb := first(operands)
		reads = !changes && (gets || verb.text == "get" || verb.text == "list" || len(operands) == 1 && verb.form != several && strings.Contains(verb.text, "."))
	case name == "symbolic-ref":
		options, operands := usage{short: "m"}.permute(args)
		_, deletes := firstOf(options, "d", "delete")
		reads = !deletes && len(operands) == 1 && operands[0].form != several
	default:
		return "", false
	}
	if reads {
		return GitRead, true
	}
	return GitCommit, true
}

// Pushes reports whether an entry of shell_allow is for commands that need [GitPush].
func Pushes(pattern string) bool {
	var words []word
	for _, w := range parsePattern(pattern).words {
		words = append(words, literal(w.text))
	}
	if first(words).text != "git" {
		return false
	}
	need, _ := gitNeed(words[1:])
	return need == GitPush
}

func isGitCommand(name string) bool {
	_, known := gitNeed([]word{literal(name)})
	return known
}

// gitRunners are the options with which a subcommand runs a command.
var gitRunners = map[string]usage{
	"archive":       {long: "exec"},
	"clone":         {short: "u", long: "upload-pack"},
	"difftool":      {short: "x", long: "extcmd"},
	"fetch":         {long: "upload-pack"},
	"filter-branch": {long: "setup env-filter tree-filter index-filter parent-filter msg-filter commit-filter tag-name-filter"},
	"ls-remote":     {long: "upload-pack"},
	"pull":          {long: "upload-pack"},
	"rebase":        {short: "x", long: "exec"},
}

// gitScripts returns the commands among a subcommand's arguments.
func gitScripts(command []word) []word {
	if len(command) < 2 {
		return nil
	}
	name, args := command[0].text, command[1:]
	if name == "submodule" || name == "bisect" {
		if _, rest := (usage{}).split(args); first(rest).text == "foreach" || first(rest).text == "run" {
			_, script := usage{}.split(rest[1:])
			return []word{concat(script)}
		}
	}
	u := gitRunners[name]
	var scripts []word
	for i := range args { // an option may be given many times
		options, _ := u.split(args[i:min(i+2, len(args))])
		for _, option := range slices.Concat(strings.Split(u.short, ""), strings.Fields(u.long)) {
			if script := options[option]; script.text != "" && !slices.Contains(scripts, script) {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

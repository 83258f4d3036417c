package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A GitLevel is the most that a role may do with git. It only forbids: whether a
// command within it runs is for the shell's rules to say.
type GitLevel string

// The levels, as an org file spells them. Each includes those before it.
const (
	GitNone   GitLevel = "none"
	GitRead   GitLevel = "read"
	GitCommit GitLevel = "commit"
	GitPush   GitLevel = "push"
)

var gitLevels = []GitLevel{GitNone, GitRead, GitCommit, GitPush}

func (g GitLevel) below(other GitLevel) bool {
	return slices.Index(gitLevels, g) < slices.Index(gitLevels, other)
}

var gitAdvice = map[GitLevel]string{
	GitNone:   "This role may not use git. Work on the files themselves, and leave git to a role that may.",
	GitRead:   "This role may only read with git, as with status, diff, log and show. Leave your changes in the files, and report them.",
	GitCommit: "This role may commit, but not send anything to a remote. Commit your work, and report that it is ready to push.",
}

var gitOptions = usage{short: "Cc", long: "attr-source config-env git-dir namespace work-tree"}

// unwrapGit holds a git command against shell_deny and the git level, and judges
// the commands that it has git run.
func (l *line) unwrapGit(words []word, s scope) {
	_, rest := gitOptions.split(words[1:])
	options := words[1 : len(words)-len(rest)]
	l.checkDenied(slices.Concat(words[:1], rest), surely)
	if slices.ContainsFunc(options, func(w word) bool {
		return w.form == several || strings.Contains(strings.ToLower(w.text), "alias.")
	}) {
		l.checkDenied([]word{words[0], anything}, possibly)
	}
	l.gitCommands++

	settings := gitSettings(options)
	for _, key := range sortedKeys(settings) {
		if gitCommandKey.MatchString(key) {
			l.script(word{text: strings.TrimPrefix(settings[key].text, "!"), form: settings[key].form}, s)
		}
	}
	need, known := gitNeed(rest)
	if slices.ContainsFunc(options, func(w word) bool { return w.form == several }) && l.git != GitPush {
		l.add(l.doubtGit(words, nil))
	}
	if alias, ok := settings["alias."+strings.ToLower(first(rest).text)]; ok && !known && l.git != GitNone {
		l.expandGitAlias(alias, rest[1:], s)
		return
	}
	switch {
	case l.git == GitNone, known && l.git.below(need):
		l.denial = stricter(l.denial, denied(l.gitRule(), "You may not run "+quote(join(words))+". "+gitAdvice[l.git]))
	case !known && l.git != GitPush:
		l.add(l.doubtGit(words, kindOf(words)))
	}
	for _, script := range gitScripts(rest) {
		l.script(script, s)
	}
}

func (p *Policy) gitRule() string { return fmt.Sprintf("git = %q", p.git) }

// doubtGit is the verdict on a git command that might be anything, such as an alias.
func (l *line) doubtGit(words []word, kinds []string) Verdict {
	reason := "What " + quote(join(words)) + " does cannot be told from its words. Write out one of git's own commands. " + gitAdvice[l.git]
	if l.shell == Deny {
		return denied(l.gitRule(), reason)
	}
	return asked(l.gitRule(), reason, kinds...)
}

func (l *line) expandGitAlias(alias word, args []word, s scope) {
	if alias.form != fixed && l.git != GitPush {
		l.add(l.doubtGit([]word{literal("git"), alias}, nil))
	}
	script, isShell := strings.CutPrefix(alias.text, "!")
	if !isShell {
		script = "git " + script
	}
	for _, arg := range args {
		if arg.form == fixed {
			script += " '" + strings.ReplaceAll(arg.text, "'", `'\''`) + "'"
		} else {
			script += " $arguments"
		}
	}
	l.script(literal(script), s)
}

// gitSettings returns what -c sets, by key in lower case.
func gitSettings(options []word) map[string]word {
	settings := map[string]word{}
	for i, option := range options {
		if key, value, ok := strings.Cut(option.text, "="); ok && i > 0 && options[i-1].text == "-c" {
			settings[strings.ToLower(key)] = word{text: value, form: option.form}
		}
	}
	return settings
}

// Git runs the values of these settings and variables as commands.
var (
	gitCommandKey = regexp.MustCompile(`^(core\.(pager|editor|sshcommand|askpass|fsmonitor)|pager\..*|sequence\.editor|diff\.external|` +
		`.*\.(helper|cmd|command|textconv|clean|smudge|process|driver|program|uploadpack|receivepack))$`)
	gitCommandVariable = regexp.MustCompile(`^(GIT_(PAGER|EDITOR|SEQUENCE_EDITOR|SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF)|PAGER|EDITOR|VISUAL)=`)
)

// unwrapAssignments judges the commands that variables hand to git.
func (l *line) unwrapAssignments(assignments []word, s scope) {
	for _, a := range assignments {
		if name := gitCommandVariable.FindString(a.text); name != "" {
			l.script(word{text: a.text[len(name):], form: a.form}, s)
		}
	}
}

var gitMention = regexp.MustCompile(`(?i)(^|[^\w.-])git($|[^\w./@-])`)

// mightHideGit reports whether what could not be judged in a line has to be taken
// for a git command above the level. Under the default level that is so only if the
// line names git somewhere else than as a command, or "$CC main.c" would need approval.
func (l *line) mightHideGit(source string) bool {
	return l.git.below(GitCommit) || l.git == GitCommit && len(gitMention.FindAllStringIndex(source, -1)) > l.gitCommands
}

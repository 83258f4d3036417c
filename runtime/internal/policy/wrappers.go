package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// wrappers are the programs that run their arguments as a command.
var wrappers = map[string]usage{
	"builtin":    {},
	"busybox":    {},
	"caffeinate": {short: "tw"},
	"chroot":     {long: "groups userspec", operands: 1},
	"command":    {},
	"doas":       {short: "Cu"},
	"env":        {short: "aCPSu", long: "argv0 chdir split-string unset"},
	"exec":       {short: "a"},
	"flock":      {short: "Ew", long: "conflict-exit-code timeout wait", operands: 1},
	"ionice":     {short: "cn", long: "class classdata"},
	"nice":       {short: "n", long: "adjustment"},
	"nohup":      {},
	"setsid":     {},
	"stdbuf":     {short: "eio", long: "error input output"},
	"sudo":       {short: "CDghpRrTtUu", long: "chdir chroot close-from command-timeout group host other-user prompt role type user"},
	"taskset":    {operands: 1},
	"time":       {short: "fo", long: "format output"},
	"timeout":    {short: "ks", long: "kill-after signal", operands: 1},
	"watch":      {short: "n", long: "interval"},
	"xargs":      {short: "adEIJLnPs", long: "arg-file delimiter max-args max-chars max-procs"},
}

var (
	shells       = []string{"sh", "bash", "dash", "ash", "ksh", "zsh"}
	shellOptions = usage{short: "oO", long: "init-file rcfile"}
)

// unwrap judges the commands that a command runs in its turn.
func (l *line) unwrap(words []word, s scope) {
	if start := slices.IndexFunc(words, func(w word) bool { return !assignment.MatchString(w.text) }); start != 0 {
		if start > 0 {
			l.unwrapAssignments(words[:start], s)
			l.command(words[start:], s)
		}
		return
	}
	name, known := program(words[0])
	args := words[1:]
	u, wraps := wrappers[name]
	switch {
	case !known:
		l.addUnknown("the program " + quote(words[0].text) + " is chosen as it runs")
	case len(args) > 0 && wraps:
		l.unwrapProgram(name, u, args, s)
	case slices.Contains(shells, name):
		l.unwrapShell(args, s)
	case name == "source" || name == ".":
		l.scriptFile(args, s)
	case name == "eval":
		l.script(concat(args), s)
	case name == "trap":
		if _, rest := (usage{}).split(args); len(rest) > 1 {
			l.script(rest[0], s)
		}
	case name == "alias":
		for _, arg := range args {
			if _, value, ok := strings.Cut(arg.text, "="); ok {
				l.script(word{text: value + ` "$@"`, form: arg.form}, s)
			}
		}
	case name == "find":
		l.unwrapFind(args, s)
	case name == "git":
		l.unwrapGit(words, s)
	case strings.HasPrefix(name, "git-") && isGitCommand(name[len("git-"):]):
		l.unwrapGit(slices.Concat([]word{literal("git"), literal(name[len("git-"):])}, args), s)
	case name == "export":
		l.unwrapAssignments(args, s)
	case name == "cd" || name == "pushd":
		l.changeFolder(args)
	case name == "popd":
		l.here = anything
	default:
		l.noteWriter(name, args)
		l.skipOptions(words)
	}
}

func (l *line) unwrapProgram(name string, u usage, args []word, s scope) {
	options, command := u.split(args)
	if slices.ContainsFunc(args[:len(args)-len(command)], func(w word) bool { return w.form == several }) {
		l.addUnknown("the arguments of " + name + " hold an unquoted expansion")
	}
	switch name {
	case "command":
		if _, onlyLooks := firstOf(options, "v", "V"); onlyLooks {
			return
		}
	case "env":
		if _, moves := firstOf(options, "C", "chdir"); moves {
			l.changeFolder(nil)
		}
		if script, ok := firstOf(options, "S", "split-string"); ok {
			l.script(concat(append([]word{script}, command...)), s)
			return
		}
	case "flock":
		if len(command) > 1 && command[0].text == "-c" {
			l.script(command[1], s)
			return
		}
	case "sudo":
		if _, opensShell := firstOf(options, "s", "i", "shell", "login"); opensShell && len(command) == 0 {
			l.scriptFile(nil, s)
		}
	case "watch":
		l.script(concat(command), s)
		return
	case "xargs":
		if mark, ok := firstOf(options, "I", "J", "i", "replace"); ok {
			command = fillIn(command, mark.text)
		} else if len(command) > 0 {
			command = append(slices.Clip(command), anything)
		}
	}
	l.command(command, s)
}

func (l *line) unwrapShell(args []word, s scope) {
	args = slices.Clone(args)
	for i, arg := range args { // +x is an option too
		if arg.form == fixed && strings.HasPrefix(arg.text, "+") {
			args[i] = literal("-" + arg.text[1:])
		}
	}
	options, rest := shellOptions.split(args)
	_, inline := options["c"]
	_, fromInput := options["s"]
	_, onlyPrints := firstOf(options, "version", "help")
	switch {
	case inline && len(rest) > 0:
		l.script(rest[0], s)
	case fromInput:
		l.scriptFile(nil, s)
	case !onlyPrints:
		l.scriptFile(rest, s)
	}
}

// scriptFile judges a script that a shell reads from args[0], or from its input.
// A script in a file is a program like any other: the rules see only its name.
func (l *line) scriptFile(args []word, s scope) {
	if len(args) == 0 || isStream(args[0]) {
		l.addUnknown("a shell reads its script from a pipe or its input")
		return
	}
	l.command(args, s)
}

func (l *line) unwrapFind(args []word, s scope) {
	for i := 0; i < len(args); i++ {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, args[i].text) {
			continue
		}
		start := i + 1
		for i < len(args) && args[i].text != ";" && (args[i].text != "+" || args[i-1].text != "{}") {
			i++
		}
		l.command(fillIn(args[start:i], "{}"), s)
	}
}

// skipOptions tries a command without its leading options, so that
// "kubectl -n prod delete" does not slip past "kubectl delete *". Which of
// them take a value is not known, so each result is only a possible reading.
func (l *line) skipOptions(words []word) {
	const most = 12
	for i := 1; i < min(len(words)-1, most); i++ {
		isValue := i > 1 && strings.HasPrefix(words[i-1].prefix, "-") && !strings.Contains(words[i-1].text, "=")
		if !isValue && !strings.HasPrefix(words[i].prefix, "-") {
			return
		}
		if next := words[i+1]; next.form == fixed && !strings.HasPrefix(next.text, "-") {
			l.checkDenied(slices.Concat(words[:1], words[i+1:]), possibly)
		}
	}
}

// fillIn opens the words in which xargs or find will replace a mark.
func fillIn(words []word, mark string) []word {
	if mark == "" {
		mark = "{}"
	}
	words = slices.Clone(words)
	for i, w := range words {
		if prefix, _, ok := strings.Cut(w.text, mark); ok && w.form == fixed {
			words[i] = word{text: w.text, form: single, prefix: prefix}
		}
	}
	return words
}

// concat joins words into a script, as eval does.
func concat(words []word) word {
	script := word{text: join(words)}
	for _, w := range words {
		script.form = max(script.form, w.form)
	}
	return script
}

var (
	systemFolders = []string{"", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/", "/run/current-system/sw/bin/"}
	plainOptions  = regexp.MustCompile(`^((-[elux]+|-[elux]*o pipefail|--login|--noprofile|--norc) )*-[elux]*c[elux]*( -[elux]+)*$`)
)

// plainShell recognises the system's shell doing nothing but run a script, as in
// "/bin/bash -lc 'go test'", which is how some CLIs send every command. It is
// the one wrapper that shell_allow sees through.
func plainShell(words []word) (script word, ok bool) {
	if len(words) < 3 || concat(words).form != fixed {
		return word{}, false
	}
	folder, name := path.Split(words[0].text)
	last := len(words) - 1
	return words[last], slices.Contains(systemFolders, folder) && slices.Contains(shells, name) && plainOptions.MatchString(join(words[1:last]))
}

package policy

import (
	"os"
	"path"
	"slices"
	"strings"
)

// writers are the programs whose arguments plainly name the files that they change.
var writers = map[string]usage{
	"cp":       {short: "St", long: "suffix target-directory"},
	"install":  {short: "gmoSt", long: "group mode owner suffix target-directory"},
	"ln":       {short: "St", long: "suffix target-directory"},
	"mv":       {short: "St", long: "suffix target-directory"},
	"perl":     {short: "eIM"},
	"rm":       {},
	"sed":      {short: "efl", long: "expression file line-length"},
	"tee":      {},
	"touch":    {short: "drt", long: "date reference"},
	"truncate": {short: "rs", long: "reference size"},
	"unlink":   {},
}

// noteWriter notes and judges the files that a program changes, if it is one of the writers.
func (l *line) noteWriter(name string, args []word) {
	u, ok := writers[name]
	if !ok {
		return
	}
	options, files := u.permute(args)
	switch name {
	case "sed", "perl":
		if _, inPlace := firstOf(options, "i", "in-place"); !inPlace {
			return
		}
		files = slices.DeleteFunc(files, func(w word) bool { return w.text == "" }) // BSD's -i ''
		if _, given := firstOf(options, "e", "f", "expression", "file"); !given {
			files = files[min(1, len(files)):] // the script
		}
	case "cp", "install", "ln", "mv":
		sources, copies := l.destinations(options, files)
		if files = copies; name == "mv" {
			files = append(files, sources...)
		}
	}
	for _, file := range files {
		if file, known := l.noteWrite(file); known {
			l.judgeArgument(file)
		}
	}
}

// judgeArgument holds a file that a writer names to the globs. What lies outside the
// workspace is for the sandbox to keep, as with any other program.
func (l *line) judgeArgument(file string) {
	rel, inside := l.Relative(file)
	if _, whole := l.matchTree(l.write, rel); inside && !whole {
		if v := l.judgeLocation(l.write, file); v.Decision == Deny {
			l.add(v)
		}
	}
}

// destinations splits the operands of cp and its like into what is taken and
// where each ends up.
func (l *line) destinations(options map[string]word, operands []word) (sources, copies []word) {
	folder, ok := firstOf(options, "t", "target-directory")
	if !ok {
		if len(operands) < 2 {
			return nil, nil
		}
		folder, operands = operands[len(operands)-1], operands[:len(operands)-1]
		if len(operands) == 1 && !l.isFolder(folder) {
			return operands, []word{folder}
		}
	}
	for _, source := range operands {
		if source.form == fixed {
			copies = append(copies, within(folder, literal(path.Base(source.text))))
		}
	}
	return operands, copies
}

func (l *line) isFolder(w word) bool {
	full, err := l.absolute(within(l.here, w).text)
	if err != nil {
		return false
	}
	info, err := os.Stat(full)
	return strings.HasSuffix(w.text, "/") || err == nil && info.IsDir()
}

func (l *line) noteWrite(target word) (file string, known bool) {
	full := within(l.here, target)
	if known = full.form == fixed && target.text != ""; known {
		l.writes = append(l.writes, full.text)
	}
	return full.text, known
}

// relatives spells paths as [Verdict.Writes] does.
func (p *Policy) relatives(paths []string) []string {
	var files []string
	for _, path := range paths {
		if rel, inside := p.Relative(path); inside {
			files = append(files, rel)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

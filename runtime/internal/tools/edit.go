package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

var editFileTool = definition{
	name: "edit_file",
	description: "Replace the text old with new in a file. old must occur exactly once, " +
		"so copy it exactly, with its indentation and enough of the lines around it.",
	parameters: []parameter{{"path", "string", false}, {"old", "string", false}, {"new", "string", false}},
}

type editArgs struct{ Path, Old, New string }

// maxEditBytes bounds memory, since an edit holds the whole file.
const maxEditBytes = 16 << 20

func (o Options) prepareEdit(args editArgs) (Call, error) {
	switch {
	case args.Path == "":
		return Call{}, errNoPath
	case args.Old == "":
		return Call{}, errors.New(`"old" is empty; to create a file use write_file`)
	case args.Old == args.New:
		return Call{}, errors.New(`"old" and "new" are the same`)
	}
	// An edit reads too: whether old matches tells what the file holds.
	return newCall(func(context.Context) (string, error) { return o.edit(args) }, writing(args.Path), reading(args.Path)), nil
}

func (o Options) edit(args editArgs) (string, error) {
	changing.Lock()
	defer changing.Unlock()
	f, err := o.enter(args.Path, writing(args.Path), reading(args.Path))
	if err != nil {
		return "", err
	}
	defer f.root.Close()
	text, err := f.load()
	if err != nil {
		return "", err
	}
	edited, line, err := replaceOnce(text, args.Old, args.New)
	if err != nil {
		return "", fmt.Errorf("%s is unchanged: %w", f.name, err)
	}
	if err := f.save([]byte(edited)); err != nil {
		return "", err
	}
	return fmt.Sprintf("Edited %s at line %d.", f.name, line), nil
}

func (f file) load() (string, error) {
	opened, _, err := f.open(os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	var text strings.Builder
	switch _, err := io.Copy(&text, io.LimitReader(opened, maxEditBytes+1)); {
	case err != nil:
		return "", f.explain(err)
	case text.Len() > maxEditBytes:
		return "", fmt.Errorf("%s is larger than the %d MiB that edit_file takes; change it with a command", f.name, maxEditBytes>>20)
	case strings.Contains(text.String(), "\x00"):
		return "", fmt.Errorf("%s is a binary file; only text can be edited", f.name)
	}
	return text.String(), nil
}

var toCRLF = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")

// replaceOnce also returns the line of the match. Models write LF whatever the
// file has, so it tries both line endings, the file's usual one first.
func replaceOnce(text, before, after string) (string, int, error) {
	spellings := [][2]string{{before, after}, {toCRLF.Replace(before), toCRLF.Replace(after)}}
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		spellings[0], spellings[1] = spellings[1], spellings[0]
	}
	lineAt := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	for _, s := range spellings {
		first, last := strings.Index(text, s[0]), strings.LastIndex(text, s[0])
		if first < 0 {
			continue
		}
		if first != last {
			count := max(2, strings.Count(text, s[0])) // Count misses matches that overlap
			return "", 0, fmt.Errorf("old occurs %d times, first at line %d and last at line %d; add the lines around the one that you mean", count, lineAt(first), lineAt(last))
		}
		return text[:first] + s[1] + text[first+len(s[0]):], lineAt(first), nil
	}
	return "", 0, errors.New("old occurs 0 times; read the file again and copy the text exactly, with its spaces and tabs")
}

package tools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

var searchTool = definition{
	name: "search",
	description: "Find lines that match a regular expression (RE2; (?i) ignores case) in the workspace, as path:line: text. " +
		"glob narrows the files: *.go, src/**. Skips binary and git-ignored files.",
	parameters: []parameter{{"pattern", "string", false}, {"glob", "string", true}},
}

type searchArgs struct{ Pattern, Glob string }

const (
	maxMatches = 200
	// maxPattern is a limit because the time for each line grows with it.
	maxPattern = 8 << 10
	// excerptBytes is how much of a matching line is shown.
	excerptBytes = 300
	// A line longer than pieceBytes is searched in pieces.
	pieceBytes = 1 << 20
)

var errEnough = errors.New("enough matches")

// A search is one walk over the workspace.
type search struct {
	policy  *policy.Policy
	secrets *secret.Set
	pattern *regexp.Regexp
	root    *os.Root
	// start is the file or folder to search, and glob is relative to it.
	start, glob string

	reader         *bufio.Reader
	found          bytes.Buffer
	matches, files int
	// failures counts what could not be read, and failure is the last reason.
	failures int
	failure  error
}

func (o Options) prepareSearch(args searchArgs) (Call, error) {
	if args.Pattern == "" {
		return Call{}, errors.New(`"pattern" is empty`)
	}
	if len(args.Pattern) > maxPattern {
		return Call{}, fmt.Errorf(`"pattern" is over %d KiB; search for a part of it`, maxPattern>>10)
	}
	if err := policy.CheckGlobSize(args.Glob); err != nil {
		return Call{}, fmt.Errorf(`"glob" %w; give a simpler one`, err)
	}
	pattern, err := new(regex.Budget).Compile(args.Pattern)
	if errors.Is(err, regex.ErrTooLarge) {
		return Call{}, fmt.Errorf(`"pattern" %w; write + or * in place of a count such as {1000}`, err)
	}
	if err != nil {
		return Call{}, fmt.Errorf(`%w; put a backslash before ( [ { + * ? to find them as they are`, err)
	}
	if !doublestar.ValidatePattern(args.Glob) {
		return Call{}, fmt.Errorf("%q is not a glob such as *.go or src/**", args.Glob)
	}
	return newCall(func(ctx context.Context) (string, error) { return o.search(ctx, pattern, args.Glob) }), nil
}

func (o Options) search(ctx context.Context, pattern *regexp.Regexp, glob string) (string, error) {
	start, glob := o.splitGlob(glob)
	f, err := o.enter(start)
	if err != nil {
		return "", err
	}
	defer f.root.Close()
	s := search{policy: o.Policy, secrets: o.Secrets, pattern: pattern, root: f.root, start: f.name, glob: glob, reader: bufio.NewReaderSize(nil, pieceBytes)}
	switch err := s.folder(ctx, ".", ignores{}.with(f.root, ".", ".git/info/exclude")); {
	case errors.Is(err, errEnough):
		fmt.Fprintf(&s.found, "[stopped after %d matches, and there are more; narrow the pattern or the glob]\n", s.matches)
	case err != nil:
		return "", fmt.Errorf("the search was stopped: %w", err)
	case s.matches == 0:
		fmt.Fprintf(&s.found, "[no match in %s]\n", plural(s.files, "file"))
	}
	if s.failures > 0 {
		fmt.Fprintf(&s.found, "[%s could not be read, such as %v]\n", plural(s.failures, "path"), s.failure)
	}
	return s.found.String(), nil
}

// splitGlob separates where to search from what to match there. A path stands
// for all below it, and a bare name or *.go matches at any depth.
func (o Options) splitGlob(glob string) (start, rest string) {
	if glob == "" {
		return ".", "**"
	}
	if f, err := o.enter(glob); err == nil {
		defer f.root.Close()
		if info, err := f.root.Stat(f.name); err == nil && (info.IsDir() || strings.Contains(glob, "/")) {
			return glob, "**"
		}
	}
	if !strings.Contains(glob, "/") {
		return ".", "**/" + glob
	}
	return doublestar.SplitPattern(glob)
}

// folder searches in the order of names, and follows no link.
func (s *search) folder(ctx context.Context, folder string, ignored ignores) error {
	entries, err := fs.ReadDir(s.root.FS(), folder)
	if err != nil {
		s.failures, s.failure = s.failures+1, err
	}
	ignored = ignored.with(s.root, folder, ".gitignore")
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		below, inside := strings.CutPrefix(name, s.start+"/")
		inside = inside || s.start == "."
		// What the glob spells out is searched even if git ignores it.
		named := strings.HasPrefix(s.start+"/", name+"/")
		err := ctx.Err()
		switch {
		case err != nil || entry.Name() == ".git":
		case !named && (!inside || ignored.cover(name, entry.IsDir())):
		case entry.IsDir() && s.policy.Reaches(name):
			err = s.folder(ctx, name, ignored)
		case entry.Type().IsRegular() && s.policy.Readable(name) && doublestar.MatchUnvalidated(s.glob, below):
			err = s.file(ctx, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) file(ctx context.Context, name string) error {
	opened, _, err := file{s.root, name}.open(os.O_RDONLY)
	if err != nil {
		s.failures, s.failure = s.failures+1, err
		return nil
	}
	defer opened.Close()
	if s.reader.Reset(s.secrets.Reader(opened)); isBinary(s.reader) {
		return nil
	}
	s.files++
	for line, reported := 1, 0; ctx.Err() == nil; {
		piece, err := s.reader.ReadSlice('\n')
		text := bytes.TrimRight(piece, "\r\n")
		if at := s.pattern.FindIndex(text); at != nil && len(piece) > 0 && line != reported {
			entry := fmt.Sprintf("%s:%d: %s\n", name, line, excerpt(text, at[0]))
			if s.matches == maxMatches || s.found.Len()+len(entry) > maxBody {
				return errEnough
			}
			s.found.WriteString(entry)
			s.matches, reported = s.matches+1, line
		}
		switch {
		case err == nil:
			line++
		case errors.Is(err, io.EOF):
			return nil
		case !errors.Is(err, bufio.ErrBufferFull):
			s.failures, s.failure = s.failures+1, err
			return nil
		}
	}
	return ctx.Err()
}

// excerpt returns a line, or of a long one the part around an offset.
func excerpt(line []byte, offset int) string {
	from := runeStart(line, max(0, min(offset-excerptBytes/3, len(line)-excerptBytes)))
	to := runeStart(line, min(len(line), from+excerptBytes))
	text := string(line[from:to])
	if from > 0 {
		text = "…" + text
	}
	if to < len(line) {
		text += "…"
	}
	return text
}

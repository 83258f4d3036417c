// Package tomlfile reads a TOML file that a person wrote, and collects
// its mistakes, each with its line and a suggestion.
//
// The caller asks for every key that it knows. A value that is absent or wrong
// yields the caller's default, so reading never has to stop, and a key that
// nobody asked for is reported as unknown:
//
//	file, err := tomlfile.Read("script.toml")
//	if err != nil {
//		return err
//	}
//	for _, rule := range file.Get("rule").Tables() {
//		role := rule.Get("role").Required().Text("")
//		times := rule.Get("times").Int(1, 1)
//		…
//	}
//	return file.Err()
package tomlfile

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/BurntSushi/toml"
)

// A File is a parsed file and the mistakes found in it so far.
type File struct {
	name     string
	path     string
	root     *Value
	values   int
	problems Tally
	// reports counts repeated problems too.
	reports int
	// unchecked is the text, until the TOML library has seen it or there is no need.
	unchecked string
	// partial is set when a syntax error hid some keys. The absence of a key then
	// proves nothing.
	partial bool
	// homes has, for each key that the caller knows, the first table in which it
	// was asked for.
	homes map[string]*Value
}

// Read parses the named file. Its error is [Problems], and means that there is
// no text to parse. Syntax errors are left for [File.Err], so that the rest of
// the file is still checked.
func Read(name string) (*File, error) {
	text, err := ReadText(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// Parse is like [Read], with a text that [ReadText] once returned for the file.
func Parse(name, text string) (*File, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	f := &File{name: name, path: path, homes: map[string]*Value{}}
	f.parse(text)
	return f, nil
}

func (f *File) parse(text string) {
	f.root = &Value{file: f, data: &table{}}
	(&outliner{cursor: cursor{text, 1}, file: f, section: f.root}).statements()
	if f.reports == 0 {
		f.unchecked = text
	}
}

// confirm gives the TOML library the last word on a text that could be outlined. The
// library alone would not do: it stops at the first error and keeps the lines of
// keys to itself.
func (f *File) confirm() {
	if _, err := toml.Decode(f.unchecked, new(any)); err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		f.report(syntax.Position.Line, cmp.Or(syntax.Message, err.Error()), "correct this line: the file must be valid TOML")
	}
	f.unchecked = ""
}

// Path is the file's absolute path.
func (f *File) Path() string { return f.path }

// Root is the table of the file's top-level keys.
func (f *File) Root() *Value { return f.root }

// Get asks for a top-level key.
func (f *File) Get(key string) *Value { return f.root.Get(key) }

// Err returns the mistakes as [Problems], in order of line, or nil. Call it after asking
// for all known keys.
func (f *File) Err() error {
	if f.root.reportUnknownKeys(); !f.problems.Full() {
		f.confirm()
	}
	if problems := f.problems.Sorted(); len(problems) > 0 {
		return problems
	}
	return nil
}

func (f *File) report(line int, cause, hint string) {
	f.reports++
	f.problems.Add(Problem{Place{f.name, line}, cause, hint})
}

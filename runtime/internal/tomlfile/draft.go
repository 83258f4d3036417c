package tomlfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

// A Draft is a file that is being changed by a program. All that it is not asked to
// change stays as it is: comments, order, line ends and encoding.
type Draft struct {
	name     string
	encoding encoding.Encoding
	mark     string   // the byte order mark, if there is one
	lines    []string // with their ends
}

var lineWithEnd = regexp.MustCompile(`[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+`)

// Edit begins a draft of a file, or of the text ifMissing if there is none.
func Edit(name, ifMissing string) (*Draft, error) {
	d := &Draft{name: name, encoding: encoding.Nop}
	data, err := plainfile.Read(name, MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = []byte(ifMissing), nil
	}
	if order, ok := utf16Order(data); ok {
		d.encoding = unicode.UTF16(order, unicode.IgnoreBOM)
		data, err = d.encoding.NewDecoder().Bytes(data)
	}
	if err != nil {
		return nil, unreadable(name, err)
	}
	text := strings.TrimLeft(string(data), "\uFEFF")
	d.mark, d.lines = string(data[:len(data)-len(text)]), lineWithEnd.FindAllString(text, -1)
	return d, nil
}

func (d *Draft) text() string { return lineEnds.Replace(strings.Join(d.lines, "")) }

// A statement is a header, or a key with its value.
type statement struct {
	keys   []string // from the top of the file
	header bool
	// It is lines[from:to]. before is what precedes its value, and after what follows.
	from, to      int
	before, after string
}

func (s statement) within(keys []string) bool {
	return len(s.keys) >= len(keys) && slices.Equal(s.keys[:len(keys)], keys)
}

func (d *Draft) statements() (all []statement) {
	text, f := d.text(), &File{}
	f.root = &Value{file: f, data: &table{}}
	o := &outliner{cursor: cursor{text, 1}, file: f, section: f.root}
	var section []string
	for o.skipBlank(); o.rest != ""; o.skipBlank() {
		s, ahead := statement{from: o.line - 1, header: o.rest[0] == '['}, *o
		if s.header {
			ahead.rest = strings.TrimLeft(ahead.rest, "[")
			section = ahead.dottedKey()
			s.keys = section
			o.header()
		} else {
			s.keys = slices.Concat(section, ahead.dottedKey())
			ahead.take("=")
			ahead.skipSpace()
			read := text[:len(text)-len(ahead.rest)]
			s.before = read[strings.LastIndexByte(read, '\n')+1:]
			o.pair(o.section, 0)
		}
		s.to, s.after = o.line, o.rest[:lengthBefore(o.rest, "\n")]
		all = append(all, s)
		o.skipLine()
	}
	return all
}

// Set gives a key of a table a value. A new table goes at the end of the file.
func (d *Draft) Set(table []string, key string, value any) {
	all, keys := d.statements(), append(slices.Clip(table), key)
	if i := slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.keys, keys) }); i >= 0 {
		d.replace(all[i].from, all[i].to, all[i].before+Literal(value)+all[i].after)
		return
	}
	pair := spellKey(key) + " = " + Literal(value)
	for _, s := range slices.Backward(all) {
		if s.within(table) && len(s.keys) <= len(keys) {
			d.replace(s.to, s.to, pair)
			return
		}
	}
	end := len(d.lines)
	lines := []string{"[" + Key(table...) + "]", pair}
	if end > 0 && !d.blank(end-1) {
		lines = slices.Insert(lines, 0, "")
	}
	d.replace(end, end, lines...)
}

// Remove takes out a key or a table. Comments on lines of their own stay.
func (d *Draft) Remove(keys ...string) {
	for _, s := range slices.Backward(d.statements()) {
		if !s.within(keys) {
			continue
		}
		if s.header && s.from > 0 && d.blank(s.from-1) && (s.to == len(d.lines) || d.blank(s.to)) {
			s.from--
		}
		d.replace(s.from, s.to)
	}
}

func (d *Draft) blank(line int) bool { return strings.TrimSpace(d.lines[line]) == "" }

// replace ends the new lines as the file's first one ends.
func (d *Draft) replace(from, to int, lines ...string) {
	end := "\n"
	if len(d.lines) > 0 && strings.HasSuffix(d.lines[0], "\r\n") {
		end = "\r\n"
	}
	if from > 0 && !strings.ContainsAny(d.lines[from-1], "\r\n") {
		d.lines[from-1] += end
	}
	for i := range lines {
		lines[i] += end
	}
	d.lines = slices.Replace(d.lines, from, to, lines...)
}

// File parses the draft. Look at it before saving, since Set and Remove cannot reach
// what is within braces.
func (d *Draft) File() (*File, error) { return Parse(d.name, d.text()) }

// Save replaces the file, or the one that it links to, unless that would change nothing.
func (d *Draft) Save() error {
	data, err := d.encoding.NewEncoder().Bytes([]byte(d.mark + strings.Join(d.lines, "")))
	if err != nil {
		return err
	}
	name := d.name
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if old, err := plainfile.Read(name, MaxFileSize); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return Replace(name, data)
}

// Replace is [atomicfile.Write] for a file of the user's, which keeps its permissions.
func Replace(name string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	return atomicfile.Write(name, data, mode)
}

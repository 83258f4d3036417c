package tomlfile

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

// MaxFileSize bounds each file that is read.
const MaxFileSize = 16 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText returns a text file as UTF-8 with "\n" line ends and no byte order
// mark, whether it was saved as UTF-8 or UTF-16. Its error is [Problems], with
// one entry.
func ReadText(name string) (string, error) { return readText(name, plainfile.Read) }

// ReadTextOrPipe is like [ReadText], for a name that [plainfile.ReadOrPipe] may be given.
func ReadTextOrPipe(name string) (string, error) { return readText(name, plainfile.ReadOrPipe) }

func readText(name string, read func(string, int64) ([]byte, error)) (string, error) {
	data, err := read(name, MaxFileSize)
	if err != nil {
		return "", unreadable(name, err)
	}
	return DecodeText(name, data)
}

// DecodeText is [ReadText] for a file's content.
func DecodeText(name string, data []byte) (_ string, err error) {
	fail := func(line int, cause, hint string) (string, error) {
		return "", Problems{{Place{name, line}, cause, hint}}
	}
	if order, ok := utf16Order(data); ok {
		data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return fail(0, "the file is not UTF-8 or UTF-16 text", "save it as plain text in UTF-8")
	}
	text := lineEnds.Replace(strings.TrimLeft(string(data), "\uFEFF"))
	if strings.HasPrefix(text, `{\rtf`) {
		return fail(0, "the file is rich text (RTF), not plain text", "save it as plain text; in TextEdit, choose Format > Make Plain Text")
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) {
			return fail(number, "this line is not UTF-8: the file seems to be in a legacy encoding such as Windows-1252",
				"save it again as UTF-8")
		}
	}
	return text, nil
}

func unreadable(name string, err error) Problems {
	if errors.Is(err, fs.ErrNotExist) {
		return Problems{{Place{File: name}, "there is no such file", "check the path, or create the file"}}
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	cause, hint := err.Error(), "check that it is the file you meant"
	switch {
	case errors.Is(err, plainfile.ErrFolder):
		hint = "name a file inside it"
	case errors.Is(err, plainfile.ErrSpecial):
		hint = "save the text in a file, and name that"
	case !errors.Is(err, plainfile.TooLargeError(MaxFileSize)):
		cause, hint = "cannot read the file: "+cause, "check its path and permissions"
	}
	return Problems{{Place{File: name}, cause, hint}}
}

// utf16Order recognises UTF-16 by its mark, or else by the zero halves of its
// ASCII characters, which UTF-8 text never has.
func utf16Order(data []byte) (_ unicode.Endianness, ok bool) {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return unicode.BigEndian, true
	}
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	// The threshold keeps a stray zero in a UTF-8 file from counting.
	ok = len(data)%2 == 0 && max(zeros[0], zeros[1]) > len(data)/16
	if zeros[0] > zeros[1] {
		return unicode.BigEndian, ok
	}
	return unicode.LittleEndian, ok
}

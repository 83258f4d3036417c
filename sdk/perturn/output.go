package perturn

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"github.com/agentrt/agentrt/hostabi"
)

// maxOutput is a little under the host's limit for a message, which would
// otherwise cut off the line that says what is missing.
const maxOutput = 2_000_000

// Output keeps the first 2 MB of the lines that a program prints. The zero
// value is empty.
type Output struct {
	kept []byte
	cut  int64
}

// Add appends a line.
func (o *Output) Add(line hostabi.Line) {
	keep := 0
	if o.cut == 0 {
		keep = min(len(line.Body), max(maxOutput-len(o.kept), 0))
		for 0 < keep && keep < len(line.Body) && !utf8.RuneStart(line.Body[keep]) {
			keep--
		}
		o.kept = append(o.kept, line.Body[:keep]...)
	}
	o.cut += int64(len(line.Body)-keep) + line.Cut
	if o.cut > 0 || len(o.kept) > maxOutput {
		o.cut++
	} else {
		o.kept = append(o.kept, '\n')
	}
}

// Take returns the text, with a last line that says how much was left out if any
// was, and leaves o empty.
func (o *Output) Take() []byte {
	text := bytes.TrimRight(o.kept, "\n")
	if o.cut > 0 {
		text = append(text, "\n["+strconv.FormatInt(o.cut, 10)+" more bytes of output were left out]"...)
	}
	*o = Output{}
	return text
}

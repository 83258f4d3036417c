package gateway

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A document finds the fields of a valid JSON object, so that one can be changed
// and every other byte kept.
type document struct {
	root object
	// err tells of a field that a server might read otherwise than the gateway.
	err error
}

type object struct {
	// open is the offset of its brace.
	open    int
	members []member
}

type member struct {
	key   string
	value gjson.Result
}

// A field is a value and its place, or the place where it would go.
type field struct {
	value gjson.Result
	// To set it, the bytes from start to end give way to before, a value and after.
	start, end    int
	before, after string
}

func newDocument(text string) *document {
	open := strings.IndexByte(text, '{')
	return &document{root: newObject(gjson.Result{Type: gjson.JSON, Raw: text[open:], Index: open})}
}

func newObject(value gjson.Result) object {
	o := object{open: value.Index}
	value.ForEach(func(key, value gjson.Result) bool {
		o.members = append(o.members, member{key.Str, value})
		return true
	})
	return o
}

func (d *document) find(name string) field {
	var f field
	in, keys := d.root, strings.Split(name, ".")
	for i, key := range keys {
		value := d.get(in, key)
		if !value.Exists() {
			f = field{start: in.open + 1, end: in.open + 1, before: strconv.Quote(key) + ":"}
			if len(in.members) > 0 {
				f.after = ","
			}
			return f.nested(keys[i+1:])
		}
		f = field{start: value.Index, end: value.Index + len(value.Raw)}
		switch {
		case i == len(keys)-1:
			f.value = value
		case value.IsObject():
			in = newObject(value)
		default:
			return f.nested(keys[i+1:])
		}
	}
	return f
}

// get objects to a key that comes twice, or in another case: servers differ on
// which one counts.
func (d *document) get(in object, key string) (value gjson.Result) {
	for _, m := range in.members {
		if strings.EqualFold(m.key, key) {
			if value.Exists() || m.key != key {
				d.err = fmt.Errorf("the request must give %q once, spelt just so", key)
			}
			value = m.value
		}
	}
	return value
}

// numbers returns those of the named fields that have a value.
func (d *document) numbers(names []string) (found []field) {
	for _, name := range names {
		switch f := d.find(name); f.value.Type {
		case gjson.Null:
		case gjson.Number:
			found = append(found, f)
		default:
			d.err = fmt.Errorf("the request's %q must be a number", name)
		}
	}
	return found
}

// nested is the place of a field in objects that have yet to be made at f.
func (f field) nested(keys []string) field {
	for _, key := range keys {
		f.before, f.after = f.before+"{"+strconv.Quote(key)+":", "}"+f.after
	}
	return f
}

// count is 0 for a value below 1, which to some servers means no limit.
func (f field) count() int { return int(min(max(f.value.Num, 0), math.MaxInt32-1)) }

func (f field) set(text, value string) string {
	return text[:f.start] + f.before + value + f.after + text[f.end:]
}

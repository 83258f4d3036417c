package tomlfile

import "fmt"

// openSection returns the table that a header starts, or nil if the file already
// has something of that name.
func (o *outliner) openSection(keys []string, repeated bool) *Value {
	parent := o.descend(o.file.root, keys[:len(keys)-1], byMention)
	if parent == nil {
		return nil
	}
	key := keys[len(keys)-1]
	v := parent.Peek(key)
	if v.absent {
		v = parent.define(key, o.line)
		if v.data = (&table{}); repeated {
			v.data = &list{headers: true}
		}
	}
	if l, ok := v.data.(*list); ok && l.headers && repeated {
		item := v.add(o.line)
		item.data = &table{origin: byHeader}
		return item
	}
	if t, ok := v.data.(*table); ok && t.origin == byMention && !repeated {
		t.origin, v.line = byHeader, o.line
		return v
	}
	o.duplicate(v)
	o.file.partial = true
	return nil
}

// defineKey returns the value to fill for a dotted key. For a duplicate that is
// one which nobody reads.
func (o *outliner) defineKey(into *Value, keys []string) *Value {
	key := keys[len(keys)-1]
	if parent := o.descend(into, keys[:len(keys)-1], byDottedKey); parent != nil {
		first := parent.Peek(key)
		if first.absent {
			return parent.define(key, o.line)
		}
		o.duplicate(first)
	}
	return &Value{file: o.file, parent: into, key: key, line: o.line}
}

// descend follows keys down from a table, and makes the tables that are missing.
func (o *outliner) descend(v *Value, keys []string, by origin) *Value {
	for _, key := range keys {
		next := v.Peek(key)
		if next.absent {
			next = v.define(key, o.line)
			next.data = &table{origin: by}
		}
		if l, ok := next.data.(*list); ok && l.headers && by == byMention {
			next = l.items[len(l.items)-1]
		}
		if t, ok := next.data.(*table); !ok || t.origin == byBraces {
			o.duplicate(next)
			o.file.partial = true
			return nil
		}
		v = next
	}
	return v
}

func (o *outliner) duplicate(first *Value) {
	o.syntax(fmt.Sprintf("%s is already defined on line %d", first.Name(), first.line), "merge the two, or rename or remove one")
}

package tomlfile

// A list is an array, or the tables of a repeated [[header]].
type list struct {
	items   []*Value
	headers bool
}

func (v *Value) isItem() bool {
	if v.parent == nil {
		return false
	}
	_, ok := v.parent.data.(*list)
	return ok
}

// add appends an item to v, which is a list.
func (v *Value) add(line int) *Value {
	v.file.values++
	item := &Value{file: v.file, parent: v, key: v.key, line: line}
	l := v.data.(*list)
	l.items = append(l.items, item)
	return item
}

// Items returns the items of a list.
func (v *Value) Items() []*Value {
	if l, ok := as[*list](v, "a list", `["…"]`); ok {
		return l.items
	}
	return nil
}

// Texts returns the strings of a list, or def. An empty list is not nil.
func (v *Value) Texts(def ...string) []string {
	items := v.Items()
	if !v.OK() {
		return def
	}
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if s := item.Text(""); item.OK() {
			texts = append(texts, s)
		}
	}
	return texts
}

// Tables returns the tables of a list, written as [[key]] or as key = [{…}].
func (v *Value) Tables() []*Value {
	if t, ok := v.data.(*table); ok && t.origin == byHeader {
		v.Fail(v.Name()+" must be a list of tables", "write its header as [["+v.Name()+"]]")
	}
	l, ok := as[*list](v, "a list of tables", "[{ … }]")
	if !ok {
		return nil
	}
	var tables []*Value
	for _, item := range l.items {
		if _, ok := as[*table](item, "a table", "{ … }"); ok {
			tables = append(tables, item)
		}
	}
	return tables
}

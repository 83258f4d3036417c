package goapi

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// declarations writes an API down as an archive of Go files. What only some systems have is in
// a file of its own.
func declarations(a api) ([]byte, error) {
	var order []declaration
	have := map[declaration][]string{}
	for _, system := range systems {
		for _, pkg := range a[system] {
			for _, d := range declare(pkg) {
				if have[d] = append(have[d], system); len(have[d]) == 1 {
					order = append(order, d)
				}
			}
		}
	}
	files := map[string]*file{}
	for _, d := range order {
		name, constraint := "api.go", ""
		if len(have[d]) < len(systems) {
			name, constraint = strings.Join(have[d], "-")+".go", "//go:build "+strings.Join(have[d], " || ")
		}
		if name = path.Join(".", strings.TrimPrefix(d.path, module), name); files[name] == nil {
			files[name] = &file{constraint: constraint}
		}
		files[name].declarations = append(files[name].declarations, d)
	}
	var out txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text, err := files[name].text()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		out.Files = append(out.Files, txtar.File{Name: name, Data: text})
	}
	return txtar.Format(&out), nil
}

// A declaration is one name of the package at path. Spaces part its imports.
type declaration struct{ path, pkg, text, imports string }

type file struct {
	constraint   string
	declarations []declaration
}

func (f *file) text() ([]byte, error) {
	var body strings.Builder
	imports := map[string]bool{}
	for _, d := range f.declarations {
		fmt.Fprintln(&body, d.text)
		for name := range strings.FieldsSeq(d.imports) {
			if strings.Contains(name+"/", "/internal/") {
				return nil, fmt.Errorf("a type of %s is in: %s", name, d.text)
			}
			imports[name] = true
		}
	}
	head := fmt.Appendf(nil, "%s\n\npackage %s\n\n", f.constraint, f.declarations[0].pkg)
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		head = fmt.Appendf(head, "import %q\n", name)
	}
	return format.Source(append(head, "\n"+body.String()...))
}

// declare returns all that a package exports.
func declare(pkg *types.Package) (all []declaration) {
	var imports []string
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports = append(imports, other.Path())
		return other.Name()
	}
	add := func(text string) {
		all, imports = append(all, declaration{pkg.Path(), pkg.Name(), text, strings.Join(imports, " ")}), nil
	}
	add("") // a package may be imported though it exports nothing
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch o := object.(type) {
		case *types.Const:
			kind := types.TypeString(o.Type(), qualify)
			if strings.HasPrefix(kind, "untyped ") {
				kind = ""
			}
			add("const " + name + " " + kind + " = " + o.Val().ExactString())
		case *types.Func:
			add(function(o, qualify))
		case *types.TypeName:
			named, defined := o.Type().(*types.Named)
			if !defined {
				add(types.ObjectString(o, qualify))
				continue
			}
			add("type " + types.TypeString(named, qualify) + " " + shape(named.Underlying(), qualify))
			for _, method := range slices.SortedFunc(named.Methods(), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
				if method.Exported() {
					add(function(method, qualify))
				}
			}
		default:
			add(types.ObjectString(o, qualify))
		}
	}
	return all
}

func function(f *types.Func, qualify types.Qualifier) string {
	receiver := ""
	if r := f.Signature().Recv(); r != nil {
		receiver = "(" + types.TypeString(r.Type(), qualify) + ") "
	}
	return "func " + receiver + f.Name() + strings.TrimPrefix(types.TypeString(f.Signature(), qualify), "func") + " {}"
}

// shape keeps of a struct's unexported fields only what outsiders can tell: that == is ruled out.
func shape(t types.Type, qualify types.Qualifier) string {
	s, ok := t.(*types.Struct)
	if !ok {
		return types.TypeString(t, qualify)
	}
	var fields []string
	hiddenCompare := true
	for field := range s.Fields() {
		switch {
		case !field.Exported():
			hiddenCompare = hiddenCompare && types.Comparable(field.Type())
		case field.Embedded():
			fields = append(fields, types.TypeString(field.Type(), qualify))
		default:
			fields = append(fields, field.Name()+" "+types.TypeString(field.Type(), qualify))
		}
	}
	if !hiddenCompare {
		fields = append(fields, "_ [0]func()")
	}
	if len(fields) == 0 {
		return "struct{}"
	}
	return "struct {\n" + strings.Join(fields, "\n") + "\n}"
}

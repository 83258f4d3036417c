package goapi

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

// systems are those of the host, and that of plugins.
var systems = []string{"linux", "darwin", "windows", "wasip1"}

// An api has the importable packages of a tree, by system.
type api map[string][]*types.Package

var positions = token.NewFileSet()

// repository is the source of this module.
var repository = sync.OnceValues(func() (*tree, error) { return readTree(os.DirFS(root)) })

// current returns the API of the repository. It leaves mistakes to the compiler: the packages
// that are not importable are this system's, and may not fit a file that is for another.
func current(t *testing.T) api {
	t.Helper()
	source, err := repository()
	check(t, err)
	a, _ := source.check(t)
	return a
}

// declared returns the API of some files that must hold together.
func declared(t *testing.T, files fs.FS) api {
	t.Helper()
	source, err := readTree(files)
	check(t, err)
	a, mistakes := source.check(t)
	check(t, errors.Join(mistakes...))
	return a
}

// A tree is the parsed files of the packages that another module could import.
type tree struct {
	files fs.FS
	// packages are by import path, and their files by name.
	packages map[string]map[string]*ast.File
}

func readTree(files fs.FS) (*tree, error) {
	source := &tree{files: files, packages: map[string]map[string]*ast.File{}}
	return source, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !importable(files, name):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" {
			return err
		}
		pkg := path.Join(module, path.Dir(name))
		if source.packages[pkg] == nil {
			source.packages[pkg] = map[string]*ast.File{}
		}
		source.packages[pkg][name] = file
		return nil
	})
}

func importable(files fs.FS, folder string) bool {
	name := path.Base(folder)
	_, err := fs.Stat(files, path.Join(folder, "go.mod"))
	return err != nil && name[0] != '.' && name[0] != '_' && !slices.Contains([]string{"internal", "testdata", "node_modules"}, name)
}

func (source *tree) check(t *testing.T) (a api, mistakes []error) {
	t.Helper()
	others, err := compiled()
	check(t, err)
	a = api{}
	for _, system := range systems {
		c := checker{tree: source, system: system, others: others, checked: map[string]*types.Package{}}
		for _, name := range slices.Sorted(maps.Keys(source.packages)) {
			pkg, err := c.Import(name)
			if check(t, err); pkg.Name() != "" { // else it has no file for this system
				a[system] = append(a[system], pkg)
			}
		}
		mistakes = append(mistakes, c.mistakes...)
	}
	return a, mistakes
}

// A checker finds the types of a tree's declarations on one system.
type checker struct {
	*tree
	system   string
	others   types.Importer
	checked  map[string]*types.Package
	mistakes []error
}

func (c *checker) Import(name string) (*types.Package, error) {
	if c.packages[name] == nil {
		return c.others.Import(name)
	}
	if c.checked[name] != nil {
		return c.checked[name], nil
	}
	target := build.Context{
		GOOS: c.system, GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
		JoinPath: path.Join, OpenFile: func(name string) (io.ReadCloser, error) { return c.files.Open(name) },
	}
	if c.system == "wasip1" {
		target.GOARCH = "wasm"
	}
	var files []*ast.File
	for _, file := range slices.Sorted(maps.Keys(c.packages[name])) {
		if built, err := target.MatchFile(path.Split(file)); err != nil {
			return nil, err
		} else if built {
			files = append(files, c.packages[name][file])
		}
	}
	config := types.Config{IgnoreFuncBodies: true, Importer: c, Error: func(err error) { c.mistakes = append(c.mistakes, err) }}
	c.checked[name], _ = config.Check(name, positions, files, nil) // its error is the first of those
	return c.checked[name], nil
}

// compiled imports all that the repository's importable packages depend on, from the build cache.
var compiled = sync.OnceValues(func() (types.Importer, error) {
	source, err := repository()
	if err != nil {
		return nil, err
	}
	list := exec.Command("go", slices.AppendSeq([]string{"list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, maps.Keys(source.packages))...)
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[name] = file
	}
	return importer.ForCompiler(positions, "gc", func(name string) (io.ReadCloser, error) {
		if exports[name] == "" {
			return nil, errors.New("no importable package depends on it any more")
		}
		return os.Open(exports[name])
	}), nil
})

package scaffold

import (
	"archive/zip"
	"bytes"
	"cmp"
	"flag"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write libraries.zip afresh")

// That the plugins build and run is tested with the commands, in plugin_new.txtar.
func TestPluginsGetAllThatTheSDKIsBuiltFrom(t *testing.T) {
	wanted := sdkSources(t)
	if *update {
		libraries = pack(t, wanted)
		check(t, os.WriteFile("libraries.zip", libraries, 0o644))
	}
	modules, err := thirdParty()
	check(t, err)
	given := map[string]string{}
	for _, m := range modules {
		for _, f := range m.files {
			given[m.Path+"@"+m.Version+"/"+f.Path] = string(f.Content)
		}
	}
	if !maps.Equal(given, wanted) {
		t.Error("libraries.zip is not the SDK and what it imports\n  run: make plugins")
	}
}

func TestPluginsAreFormatted(t *testing.T) {
	for _, kind := range Kinds {
		files, err := Plugin{Name: "my-acme_2", Kind: kind}.Files()
		check(t, err)
		for _, f := range files {
			if path.Ext(f.Path) != ".go" || strings.HasPrefix(f.Path, "third_party/") {
				continue
			}
			if formatted, err := format.Source(f.Content); !bytes.Equal(formatted, f.Content) {
				t.Errorf("%s/%s is not as gofmt writes it (%v):\n%s", kind, f.Path, err, formatted)
			}
		}
	}
}

// sdkSources returns the files of the SDK and its libraries, by their paths in the archive.
func sdkSources(t *testing.T) map[string]string {
	const each = "{{with .Module}}{{.Path}}|{{.Version}}|{{.Dir}}|{{$.ImportPath}}|{{join $.GoFiles \" \"}} {{join $.EmbedFiles \" \"}}{{end}}"
	const unpublished = "v0.0.0"
	sources, requires := map[string]string{}, map[string]bool{}
	for _, target := range [][]string{nil, {"GOOS=wasip1", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-deps", "-f", each, "./sdk/...")
		list.Dir, list.Env, list.Stderr = "../../../..", append(os.Environ(), target...), os.Stderr
		listing, err := list.Output()
		check(t, err)
		for line := range strings.Lines(string(listing)) {
			fields := strings.Split(line, "|")
			name, version, dir := fields[0], cmp.Or(fields[1], unpublished), fields[2]
			if name != sdkModule {
				requires["require "+name+" "+version+"\n"] = true
			}
			files := []string{"go.mod", "LICENSE"}
			for file := range strings.FieldsSeq(fields[4]) {
				files = append(files, path.Join(".", strings.TrimPrefix(fields[3], name), file))
			}
			for _, file := range files {
				content, err := os.ReadFile(filepath.Join(dir, file))
				check(t, err)
				sources[name+"@"+version+"/"+file] = string(content)
			}
		}
	}
	// The SDK's copy needs none of the host's dependencies.
	sources[sdkModule+"@"+unpublished+"/go.mod"] = "module " + sdkModule + "\n\ngo 1.26.0\n\n" + strings.Join(slices.Sorted(maps.Keys(requires)), "")
	return sources
}

func pack(t *testing.T, files map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		check(t, err)
		_, err = w.Write([]byte(files[name]))
		check(t, err)
	}
	check(t, archive.Close())
	return out.Bytes()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

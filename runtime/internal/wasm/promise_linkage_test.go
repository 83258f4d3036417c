package wasm

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedImportsAndExportsStillLink(t *testing.T) {
	now := linkage(t)
	load := func(list string) error {
		module := linking(list)
		host := NewHost("") // with no manifest in a cache, the module is linked and run
		defer host.Close()
		_, err := host.Module(Source{Name: "promised", Digest: Digest(module), Bytes: func() ([]byte, error) { return module, nil }}).Manifest(t.Context())
		return err
	}
	promise.Keep(t, "abi-linkage.txt", now)
	for _, release := range promise.Releases(t) {
		kept, err := release.Fixture("abi-linkage.txt", nil)
		if err == nil {
			err = load(string(kept))
		}
		if err != nil {
			t.Errorf("a module with all the imports of %s, and only its exports, is refused: %v", release.Name(), err)
		}
	}
}

// linkage lists the functions that a module may import, and those that it must export.
func linkage(t *testing.T) (lines []string) {
	t.Helper()
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	for name, f := range runtime.Module(wasi_snapshot_preview1.ModuleName).ExportedFunctionDefinitions() {
		lines = append(lines, "import "+wasi_snapshot_preview1.ModuleName+" "+name+" "+signature(f))
	}
	for _, f := range requiredExports {
		lines = append(lines, "export "+f.name+" "+f.signature)
	}
	return lines
}

var linkageLine = regexp.MustCompile(`(?m)^(?:export|import (\w+)) (\w+) \((.*)\) -> \((.*)\)$`)

// linking assembles a module from the lines of [linkage]. An export with an i64 result gives a manifest.
func linking(list string) []byte {
	const manifest = `{"runners":[{"name":"a","kind":"cli"}]}` // short enough for a length of one byte
	number := func(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }
	sized := func(s string) string { return number(len(s)) + s }
	section := func(id int, entries ...string) string {
		return number(id) + sized(number(len(entries))+strings.Join(entries, ""))
	}
	valueTypes := strings.NewReplacer("i32", "\x7f", "i64", "\x7e", ", ", "").Replace
	returning := map[string]string{"i32": "\x41\x00", "i64": "\x42" + number(len(manifest))}

	var types, imports, functions, exports, code []string
	imported := strings.Count("\n"+list, "\nimport ")
	for i, line := range linkageLine.FindAllStringSubmatch(list, -1) {
		module, name, params, results := line[1], line[2], line[3], line[4]
		types = append(types, "\x60"+sized(valueTypes(params))+sized(valueTypes(results)))
		if module != "" {
			imports = append(imports, sized(module)+sized(name)+"\x00"+number(i))
			continue
		}
		exports = append(exports, sized(name)+"\x00"+number(imported+len(functions)))
		functions, code = append(functions, number(i)), append(code, sized("\x00"+returning[results]+"\x0b"))
	}
	return []byte("\x00asm\x01\x00\x00\x00" + section(1, types...) + section(2, imports...) + section(3, functions...) +
		section(5, "\x00\x01") + section(7, append(exports, sized("memory")+"\x02\x00")...) +
		section(10, code...) + section(11, "\x00\x41\x00\x0b"+sized(manifest)))
}

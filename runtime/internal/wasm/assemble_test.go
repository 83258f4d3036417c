package wasm_test

import (
	"encoding/binary"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// Value types and instructions of WebAssembly's binary format.
const (
	i32, i64 = "\x7f", "\x7e"

	unreachable = "\x00"
	spinForEver = "\x03\x40\x0c\x00\x0b" // loop br 0 end
	drop        = "\x1a"
)

// A tiny is a module assembled by hand, to go wrong in ways that Go's cannot.
type tiny struct {
	imports   []string // encoded; an imported function has the type of functions[0]
	functions []function
	table     string // encoded
	pages     int
	memory    string // the name that it is exported as
	data      string // at address 0
}

type function struct{ name, params, results, code string }

// returning is a correct plugin whose manifest and every step are output.
func returning(output string) tiny {
	result := constant(i64, int64(len(output)))
	return tiny{
		pages: 2 + len(output)>>16, memory: "memory", data: output,
		functions: []function{
			{hostabi.ExportVersion, "", "", ""},
			{hostabi.ExportDescribe, "", i64, result},
			{hostabi.ExportBuffer, i32, i32, constant(i32, int64(len(output)))},
			{hostabi.ExportStep, i32, i64, result},
		},
	}
}

// with adds a function last, in place of any that has its name.
func (m tiny) with(f function) tiny {
	m = m.without(f.name)
	m.functions = append(m.functions, f)
	return m
}

func (m tiny) without(name string) tiny {
	m.functions = slices.DeleteFunc(slices.Clone(m.functions), func(f function) bool { return f.name == name })
	return m
}

func (m tiny) stepping(code string) tiny { return m.with(function{hostabi.ExportStep, i32, i64, code}) }

func (m tiny) changed(change func(*tiny)) tiny {
	change(&m)
	return m
}

func (m tiny) importing(module, name, description string) tiny {
	m.imports = append(m.imports, sized(module)+sized(name)+description)
	return m
}

func (m tiny) binary() string {
	var types, indexes, tables, bodies []string
	exports := []string{sized(m.memory) + "\x02\x00"}
	for i, f := range m.functions {
		types = append(types, "\x60"+sized(f.params)+sized(f.results))
		indexes = append(indexes, number(i))
		exports = append(exports, sized(f.name)+"\x00"+number(m.importedFunctions()+i))
		bodies = append(bodies, sized("\x00"+f.code+"\x0b"))
	}
	if m.table != "" {
		tables = append(tables, m.table)
	}
	return "\x00asm\x01\x00\x00\x00" + section(1, types...) + section(2, m.imports...) + section(3, indexes...) +
		section(4, tables...) + section(5, "\x00"+number(m.pages)) + section(7, exports...) + section(10, bodies...) +
		section(11, "\x00\x41\x00\x0b"+sized(m.data))
}

func (m tiny) importedFunctions() (n int) {
	for _, imported := range m.imports {
		if imported[len(imported)-2:] == aFunction {
			n++
		}
	}
	return n
}

// What an import may be.
const (
	aFunction = "\x00\x00"
	aGlobal   = "\x03" + i32 + "\x01"
)

func (m tiny) source() wasm.Source { return sourceOf(m.binary()) }

func sourceOf(module string) wasm.Source {
	return wasm.Source{
		Name: "tiny", Digest: wasm.Digest([]byte(module)),
		Bytes: func() ([]byte, error) { return []byte(module), nil },
	}
}

func section(id int, items ...string) string {
	content := []byte(number(len(items)))
	for _, item := range items {
		content = append(content, item...)
	}
	return number(id) + sized(string(content))
}

func number(n int) string   { return string(binary.AppendUvarint(nil, uint64(n))) }
func sized(s string) string { return number(len(s)) + s }

func constant(valueType string, n int64) string {
	code := []byte{map[string]byte{i32: 0x41, i64: 0x42}[valueType]}
	for ; n < -64 || n > 63; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return string(append(code, byte(n)&0x7f))
}

func frame(header, body string) string {
	return string(hostabi.AppendFrame(nil, []byte(header), []byte(body)))
}

package policy

import (
	"maps"
	"slices"
	"strings"
)

// A usage is how a program reads its arguments.
type usage struct {
	// short and long are its options that take a value.
	short, long string
	// operands is how many arguments lie between its options and a command that it runs.
	operands int
}

// split returns the options, by name without dashes, and the command.
func (u usage) split(args []word) (options map[string]word, command []word) {
	options = map[string]word{}
	for len(args) > 0 && strings.HasPrefix(args[0].prefix, "-") {
		arg := args[0]
		args = args[1:]
		if arg.text == "--" {
			break
		}
		name, value, separate := u.option(arg.text, options)
		options[name] = word{text: value, form: arg.form}
		if separate && len(args) > 0 {
			options[name], args = args[0], args[1:]
		}
	}
	return options, args[min(u.operands, len(args)):]
}

// permute is split for a program that takes options anywhere among its operands.
func (u usage) permute(args []word) (options map[string]word, operands []word) {
	options = map[string]word{}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.text == "--" {
			return options, append(operands, args[i+1:]...)
		}
		if !strings.HasPrefix(arg.prefix, "-") || arg.text == "-" {
			operands = append(operands, arg)
			continue
		}
		name, value, separate := u.option(arg.text, options)
		options[name] = word{text: value, form: arg.form}
		if separate && i+1 < len(args) {
			i++
			options[name] = args[i]
		}
	}
	return options, operands
}

// option reads one argument that starts with a dash, and notes its flags. It
// returns the last option in it, and whether the next argument is its value.
func (u usage) option(arg string, flags map[string]word) (name, value string, separate bool) {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, value, attached := strings.Cut(long, "=")
		return name, value, !attached && slices.Contains(strings.Fields(u.long), name)
	}
	for i := 1; i < len(arg); i++ {
		name = arg[i : i+1]
		if strings.Contains(u.short, name) {
			return name, arg[i+1:], i+1 == len(arg)
		}
		flags[name] = word{}
	}
	return name, "", false
}

func firstOf(options map[string]word, names ...string) (value word, ok bool) {
	for _, name := range names {
		if value, ok := options[name]; ok {
			return value, true
		}
	}
	return word{}, false
}

func sortedKeys(m map[string]word) []string { return slices.Sorted(maps.Keys(m)) }

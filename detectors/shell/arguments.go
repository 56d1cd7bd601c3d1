package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// invocation is a program with its arguments.
type invocation struct {
	program string
	args    []string
	// valued lists the options that take a value.
	valued string
}

// arguments are an invocation's words, sorted into options and operands.
type arguments struct {
	options  []option
	operands []string
}

type option struct{ name, value string }

// parse reads options wherever they stand, as GNU programs do.
func (c invocation) parse() arguments { return parseArguments(c.args, c.valued, false) }

// leading reads options up to the first operand, as wrappers do.
func (c invocation) leading() arguments { return parseArguments(c.args, c.valued, true) }

func parseArguments(args []string, valued string, stopAtOperand bool) arguments {
	var a arguments
	for i := 0; i < len(args); i++ {
		arg := args[i]
		next := func() string {
			if i++; i < len(args) {
				return args[i]
			}
			return ""
		}
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case len(arg) < 2 || arg[0] != '-':
			if stopAtOperand {
				a.operands = args[i:]
				return a
			}
			if a.operands == nil {
				a.operands = make([]string, 0, len(args)-i)
			}
			a.operands = append(a.operands, arg)
		case words.Among(arg, valued):
			a.options = append(a.options, option{arg, next()})
		case arg[1] == '-':
			name, value, _ := strings.Cut(arg, "=")
			a.options = append(a.options, option{spelledOut(name), value})
		default:
			a.addCluster(arg, valued, next)
		}
	}
	return a
}

func (a *arguments) addCluster(cluster, valued string, next func() string) {
	var seen [256]bool
	for at := 1; at < len(cluster); at++ {
		if seen[cluster[at]] {
			continue
		}
		seen[cluster[at]] = true
		o := option{name: cluster[:2]}
		if at > 1 {
			o.name = "-" + cluster[at:at+1]
		}
		takesValue := words.Among(o.name, valued)
		if takesValue {
			if o.value = cluster[at+1:]; o.value == "" {
				o.value = next()
			}
		}
		if a.options = append(a.options, o); takesValue {
			return
		}
	}
}

// spelledOut returns the dangerous option of which GNU programs take name to be the start, or else name.
func spelledOut(name string) string {
	for _, full := range [...]string{"--recursive", "--force", "--delete"} {
		if len(name) > len("--x") && strings.HasPrefix(full, name) {
			return full
		}
	}
	return name
}

// has reports whether any of the space-separated options is given.
func (a arguments) has(names string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return words.Among(o.name, names) })
}

// values returns the values of the space-separated options.
func (a arguments) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if words.Among(o.name, names) {
			values = append(values, o.value)
		}
	}
	return values
}

// value returns the last of values, or "".
func (a arguments) value(names string) string { return last(a.values(names)) }

// first returns the first word, or "".
func first(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}

// last returns the last word, or "".
func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

// rest returns all but the first word.
func rest(list []string) []string { return list[min(1, len(list)):] }

// afterDashes returns the words after "--", and whether there is one.
func afterDashes(args []string) ([]string, bool) {
	at := slices.Index(args, "--")
	return args[at+1:], at >= 0
}

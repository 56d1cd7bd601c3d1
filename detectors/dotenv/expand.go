package dotenv

import (
	"iter"
	"strings"
)

// reference is ${NAME}, ${NAME-fallback} or ${NAME:-fallback}, at bytes [start, end) of a value.
type reference struct {
	start, end               int
	name, operator, fallback string
}

func references(value string) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		for rest := value; ; {
			var found bool
			if _, rest, found = strings.Cut(rest, "${"); !found {
				return
			}
			end := strings.IndexAny(rest, "${}")
			if end < 0 || rest[end] != '}' {
				continue
			}
			r := reference{start: len(value) - len(rest) - len("${"), name: leadingName(rest)}
			r.end, r.fallback = len(value)-len(rest)+end+len("}"), rest[len(r.name):end]
			for _, operator := range [...]string{":-", "-"} {
				if fallback, ok := strings.CutPrefix(r.fallback, operator); ok {
					r.operator, r.fallback = operator, fallback
					break
				}
			}
			wellFormed := r.name != "" && (r.operator != "" || r.fallback == "")
			if wellFormed && !yield(r) {
				return
			}
		}
	}
}

// leadingName returns the variable's name with which text starts, or "".
func leadingName(text string) string {
	for i, c := range []byte(text) {
		letter, digit := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9'
		if !letter && (i == 0 || !digit) {
			return text[:i]
		}
	}
	return text
}

// Expand replaces each reference in the value of an entry that Expands. One to a variable that is
// not set, and that has no fallback, stays as written: it may be a piece of a password.
// It stops early once the result is longer than limit.
func Expand(value string, limit int, lookup func(name string) (string, bool)) (expanded string, complete bool) {
	var out strings.Builder
	at, complete := 0, true
	for r := range references(value) {
		text, set := lookup(r.name)
		switch {
		case r.operator == ":-" && text == "", r.operator == "-" && !set:
			text = r.fallback
		case !set:
			text, complete = value[r.start:r.end], false
		}
		out.WriteString(value[at:r.start])
		out.WriteString(text)
		if at = r.end; out.Len() > limit {
			break
		}
	}
	return out.String() + value[at:], complete
}

// readDollars decides what the $ signs mean in a value where they may refer to the variables that the file defines.
// The value was written with escapes if it has a \$, which is a plain $ to every reader that expands.
func (e *Entry) readDollars(escapes bool, defined func(name string) bool) {
	pieces := strings.Split(e.Value, "$")
	unfollowed := strings.Count(e.Value, "${") + strings.Count(e.Value, "$(")
	for range references(e.Value) {
		unfollowed--
	}
	for i := 1; i < len(pieces); i++ {
		name := leadingName(pieces[i])
		doubled := i > 1 && pieces[i-1] == ""
		switch {
		case escapes || doubled:
		case defined(name):
			pieces[i] = "{" + name + "}" + pieces[i][len(name):]
		case len(name) > 2 && name == strings.ToUpper(name):
			unfollowed++ // As in $HOME/data.
		}
	}
	braced := strings.Join(pieces, "$")
	for range references(braced) {
		if escapes {
			unfollowed++
		} else {
			e.Value, e.Expands = braced, true
		}
		break
	}
	if unfollowed > 0 {
		e.Doubt = "a $ in the value is kept as written, where some tools expand it; " +
			"write ${NAME} to have it expanded, or use single quotes to keep it"
	}
}

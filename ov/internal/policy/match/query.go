package match

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ohler55/ojg/jp"
)

// Query is a JSONPath, or a bare test such as "$.env == 'prod'". It is for one goroutine.
type Query struct {
	source string
	expr   jp.Expr
}

// NewQuery returns a query that is read on first use.
func NewQuery(source string) *Query { return &Query{source: source} }

func (q *Query) String() string { return q.source }

// MarshalText returns the query as it was written.
func (q *Query) MarshalText() ([]byte, error) { return []byte(q.source), nil }

// Check reports what is wrong with the query.
func (q *Query) Check() error {
	if q.expr != nil {
		return nil
	}
	source := strings.TrimSpace(q.source)
	path := source
	if isTest(source) {
		path = "$[?(" + source + ")]"
	}
	expr, err := jp.ParseString(path)
	if err != nil || !strings.HasPrefix(source, "$") && !strings.HasPrefix(source, "@") || expr[0] != jp.Root('$') {
		return errors.New(`not a JSONPath such as $.env or $[?(@.env == 'prod')]`)
	}
	q.expr = expr
	return nil
}

// isTest reports whether a query has a comparison outside all brackets.
func isTest(source string) bool {
	depth := 0
	for _, r := range source {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0 && strings.ContainsRune("=<>", r):
			return true
		}
	}
	return false
}

// MayFind reports whether the query could find anything in a JSON text. Looking
// for one member's name spares most reading of queries and most decoding.
func (q *Query) MayFind(json string) bool {
	return strings.Contains(json, q.neededMember()) || strings.Contains(json, `\u`)
}

// neededMember returns the name in "$.name", "$..name" or "$[?(@.name == 'text')]", or "".
func (q *Query) neededMember() string {
	rest, filters := strings.CutPrefix(q.source, "$[?(@.")
	if !filters {
		rest = strings.TrimLeft(strings.TrimPrefix(q.source, "$"), ".")
		filters = isTest(rest)
	}
	name, after := cutName(rest)
	if filters {
		// Any other test might hold where the member is missing.
		compares := strings.HasPrefix(after, " == '") || strings.HasPrefix(after, " =~ /")
		negates := strings.Contains(after, "false") || strings.Contains(after, "!=")
		if !compares || negates || strings.Contains(after, "||") {
			return ""
		}
	}
	return name
}

// cutName parts a text after the member's name that it starts with.
func cutName(text string) (name, after string) {
	after = strings.TrimLeftFunc(text, func(r rune) bool {
		isDigit := '0' <= r && r <= '9'
		return isDigit || r == '_' || r < utf8.RuneSelf && isLetter(byte(r))
	})
	return text[:len(text)-len(after)], after
}

// Find returns the values that the query selects in a document, and whether its filters passed all that they tested.
//
// JSONPath applies a filter to the members of an object, never to the object, which
// leaves no way to test a tool's top-level arguments. So here a filter tests the value before it too.
func (q *Query) Find(doc *Value) (found []*Value, all bool) {
	if err := q.Check(); err != nil {
		panic(err) // A check that cannot be made must not pass as "no match".
	}
	found, all = []*Value{doc}, true
	for rest := q.expr[1:]; len(rest) > 0; {
		filter, filters := rest[0].(*jp.Filter)
		if !filters {
			end := slices.IndexFunc(rest, func(step jp.Frag) bool { _, ok := step.(*jp.Filter); return ok })
			if end < 0 {
				end = len(rest)
			}
			found, rest = locate(found, rest[:end]), rest[end:]
			continue
		}
		fails := func(v *Value) bool { return !filter.Match(v.tree) }
		tested := candidates(found, namedMembers(filter))
		// A call's own arguments are always tested, and not only some object among them.
		if len(rest) == len(q.expr)-1 && doc.members != nil && !slices.Contains(tested, doc) {
			tested = append(tested, doc)
		}
		all = all && !slices.ContainsFunc(tested, fails)
		found, rest = slices.DeleteFunc(tested, fails), rest[1:]
	}
	return found, all
}

// namedMembers returns the members that a filter looks at, as in "@.env".
func namedMembers(filter *jp.Filter) []string {
	var names []string
	for text := filter.String(); ; {
		at := strings.IndexAny(text, "@$")
		if at < 0 {
			return names
		}
		text = text[at+1:]
		if rest, dotted := strings.CutPrefix(text, "."); dotted {
			name, _ := cutName(rest)
			names = append(names, name)
		} else if rest, quoted := strings.CutPrefix(text, "['"); quoted {
			name, _, _ := strings.Cut(rest, "'")
			names = append(names, name)
		}
	}
}

// candidates returns what a filter tests of the values: the items of an array, and else a value and
// its members. "@.env != 'dev'" holds for all that has no env, so of those it takes the ones that
// have a member it names, or failing that the value alone.
func candidates(values []*Value, names []string) []*Value {
	has := func(v *Value) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			anyMember := name == "" && v.members != nil
			return anyMember || v.members[name] != nil
		})
	}
	var tested []*Value
	for _, v := range values {
		if _, isArray := v.tree.([]any); isArray {
			tested = append(tested, v.items...)
			continue
		}
		before := len(tested)
		for _, members := range v.members {
			for _, member := range members {
				if len(names) == 0 || has(member) {
					tested = append(tested, member)
				}
			}
		}
		if has(v) || len(tested) == before && (len(names) == 0 || v.members != nil) {
			tested = append(tested, v)
		}
	}
	return distinct(tested)
}

func distinct(values []*Value) []*Value {
	seen := make(map[*Value]bool, len(values))
	return slices.DeleteFunc(values, func(v *Value) bool {
		again := seen[v]
		seen[v] = true
		return again
	})
}

// locate applies steps that hold no filter to each value.
func locate(values []*Value, steps jp.Expr) []*Value {
	var found []*Value
	for _, from := range values {
		for _, path := range append(jp.R(), steps...).Locate(from.tree, 0) {
			values := []*Value{from}
			for _, step := range path {
				values = follow(values, step)
			}
			found = append(found, values...)
		}
	}
	return found
}

// follow takes one step of a located path. An object that repeats a key has several values there.
func follow(values []*Value, step jp.Frag) []*Value {
	var next []*Value
	for _, v := range values {
		switch step := step.(type) {
		case jp.Child:
			next = append(next, v.members[string(step)]...)
		case jp.Nth:
			i := int(step)
			if i < 0 {
				i += len(v.items)
			}
			if 0 <= i && i < len(v.items) {
				next = append(next, v.items[i])
			}
		default:
			return values
		}
	}
	return next
}

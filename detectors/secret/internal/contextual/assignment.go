package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// assignment reads the forms in which the value follows the name: name = value and its many relatives.
func (f *Finder) assignment(n name) bool {
	s := f.Text
	i := skipQuote(s, n.end)
	nameQuoted := i > n.end
	if c := peek(s, i); c == ']' || c == ')' || c == '}' && (nameQuoted || peek(s, n.start-1) == '{' && isAlnum(peek(s, n.start-2))) {
		i++
	}
	closed := i
	i = skipBlanks(s, i)
	if isDigit(peek(s, i)) && peek(s, i+1) == ':' && peek(s, i+2) == ' ' {
		i++ // one of several: Key 1: x
	}
	switch c := peek(s, i); {
	case c == '>' && !fold.At(s, i+1, "="):
		return f.element(n, i+1)
	case c == ',':
		// Arguments, as in getenv("KEY", "default") and define('KEY', 'value').
		opener := skipBack(s, n.start-1, maxGap, func(c byte) bool { return isSpace(c) || isQuote(c) || c == '\\' }) - 1
		l, ok := f.quoted(fold.Skip(s, skipSpace(s, i+1), "default=", "default: ", "default = "))
		nameQuoted = nameQuoted && !isBlank(peek(s, n.start-1)) && (!n.vendor || n.kind > sensitive.Hinted)
		inCall := nameQuoted && peek(s, opener) == '(' && isAlnum(peek(s, opener-1))
		isFlag := nameQuoted && s[n.start] == '-'
		return ok && peek(s, l.next) != ':' && (inCall || nameQuoted && n.kind >= sensitive.Token && l.start-i < 8 && !endsLine(s, i+1)) &&
			f.assigned(n, l, inCall != isFlag)
	case c == ':' && isJoint(s, n, i):
		return false
	case c == ':' && peek(s, n.start-1) == '{' && peek(s, n.start-2) == '$':
		// A default inside a reference: ${KEY:-default} or ${key:default}.
		l, ok := f.literal(fold.Skip(s, i, ":-", ":=", ":"))
		return ok && peek(s, i+1) != '?' && peek(s, i+1) != '+' && f.assigned(n, l, true)
	}
	if j := skipOperator(s, i); j > i {
		return f.value(n, j) || s[i] == ':' && f.declared(n, j)
	}
	return f.declared(n, closed) || i > closed && !nameQuoted && f.directive(n, i)
}

// isJoint reports whether the colon at i joins parts of a path, a URL or an id, and assigns nothing.
func isJoint(s string, n name, i int) bool {
	before := peek(s, n.start-1)
	continues := isAlnum(peek(s, n.start-2)) && (before == '/' && n.kind == sensitive.Password || before == ':' && isAlnum(peek(s, i+1)))
	return continues || fold.At(s, i, "::") || fold.At(s, i, "://") ||
		n.kind == sensitive.Hinted && i == n.end && isAlnum(peek(s, i+1)) && before != '{'
}

// skipOperator returns the end of an operator at i that gives a name a value, a default, or something to equal.
func skipOperator(s string, i int) int {
	switch peek(s, i) {
	case '=':
		return fold.Skip(s, i, "===", "==", "=>", "=")
	case ':':
		return fold.Skip(s, i, ":=", ":")
	case '!', '?', '|', '<', '-', '+', '%', 'o', 0xef:
		return fold.Skip(s, i, "!==", "!=", "??=", "??", "?=", "?:", "||=", "||", "<-", "-> ", "+=", "%3d", "or ", "：")
	}
	return i
}

// declared skips a type between the name and its value: key: str = "", key string = "", key[32] = "".
func (f *Finder) declared(n name, i int) bool {
	s := f.Text
	j := skip(s, i, 40, func(c byte) bool {
		return isAlnum(c) || c == ' ' || c == '[' || c == ']' || c == '&' || c == '?' || c == '<' || c == '>' || c == '_' || c == '|'
	})
	typeName := s[i:j]
	j = fold.Skip(s, j, "'static str ", "{ get; set; } ", "{ get; } ")
	if j == i || peek(s, j) != '=' || strings.Count(typeName, " ") > 4 {
		return false
	}
	// Without a space before the sign, this is the next attribute or parameter.
	l, ok := f.quoted(skipSpace(s, j+1))
	return ok && (s[j-1] == ' ' || s[j-1] == ']' || s[i-1] == ':') && sensitive.RoleOf(fold.LastWord(typeName)) != sensitive.Attribute && f.assigned(n, l, true)
}

// value reads what follows an operator that ends at i.
func (f *Finder) value(n name, i int) bool {
	s := f.Text
	start := skipBlanks(s, i)
	if s[i-1] == ':' && start > i && fold.HasPrefix(s[start:], "&", "!!") {
		// YAML's anchor or tag comes before the value.
		if end := skip(s, fold.Skip(s, start, "&", "!!"), sensitive.MaxName, isNameByte); peek(s, end) == ' ' {
			l, ok := f.literal(end + 1)
			return ok && f.assigned(n, l, l.quoted || endsLine(s, l.next))
		}
	}
	if j := fold.Skip(s, start, "|-", ">-", "|", ">", `\`); isLineEnd(peek(s, j)) {
		// The value is on the next line, unless that line is the next entry.
		l, ok := f.literal(fold.Skip(s, skipSpace(s, j), "- "))
		return ok && !fold.At(s, l.next, ":") && (s[i-1] != ':' || endsLine(s, l.next) || n.kind >= sensitive.SomeKey) && (l.quoted ||
			endsLine(s, l.next) && !hasAssignment(f.textOf(l))) &&
			f.assigned(n, l, l.quoted && s[i-1] == '=' || j > start)
	}
	if l, ok := f.quoted(start); ok {
		return f.assigned(n, l, s[start] != '`' || !fold.HasSuffix(s[:start], "or ")) // in prose, `this` or `that`
	}
	if peek(s, start) == '(' && fold.HasSuffix(s[n.start:n.end], "auth", "credentials") && f.tuple(n, start) {
		return true
	}
	if s[i-1] == '=' && peek(s, start) == '{' && peek(s, n.start-1) == ';' {
		// ODBC quotes a value with braces.
		end := skip(s, start, maxGap, func(c byte) bool { return c != '}' && !isSpace(c) })
		return f.assigned(n, literal{start + 1, end, end, true}, count(s[start:end], isDigit) > 0)
	}
	if inner, converts := unwrap(s, start); inner > start {
		l, ok := f.quoted(inner)
		return ok && f.assigned(n, l, converts)
	}
	l, ok := f.literal(start)
	if ok && isScheme(f.textOf(l)) && peek(s, l.end) == ' ' {
		l, ok = f.bare(l.end + 1)
	}
	return ok && f.assigned(n, l, f.isSetting(n, i, l))
}

func hasAssignment(s string) bool { return strings.Contains(strings.TrimRight(s, "="), "=") }

// isConcatenation is true of what "password=" + value + "&" seems to quote, which is code.
func isConcatenation(value string) bool {
	start := skip(value, 0, len(value), isQuote)
	value = value[start:skipBack(value, len(value), len(value)-start, isQuote)]
	return fold.HasPrefix(value, "+", ".", ",", ")", ";") && !isDense(value) && (fold.HasSuffix(value, "+", ".", ",", "(", "=", ":") ||
		contains(value, ");", "){", "))"))
}

// isSetting reports whether the bare value after the operator that ends at i is text, and not a variable in code.
func (f *Finder) isSetting(n name, i int, l literal) bool {
	s := f.Text
	next := peek(s, l.next)
	if s[i-1] == '=' && n.end == i-1 && l.start == i {
		// Keyword arguments are written this tightly too, but end in a comma or a bracket.
		return next != ',' && next != ')'
	}
	return i-skipBlanks(s, skipQuote(s, n.end)) == 1 && endsLine(s, l.next) && (s[i-1] == ':' || !isWord(f.textOf(l)))
}

// unwrap skips calls and brackets around a string, as in []byte("") and Some(String::from("")).
// It says whether they only convert the string: another function may look it up.
func unwrap(s string, i int) (inner int, converts bool) {
	inner, converts = i, true
	for range 3 {
		start := fold.Skip(s, inner, "new ", "[]", "&")
		end := skip(s, start, 48, func(c byte) bool { return isNameByte(c) || c == ':' || c == '!' })
		if c := peek(s, end); c != '(' && c != '[' && c != '{' || peek(s, end+1) == '{' {
			break
		}
		converts = converts && s[end] == '(' && fold.HasSuffix(s[start:end],
			"byte", "bytes", "default", "string", "str", "from", "some", "ptr", "secret", "secretstr", "of", "new", "sensitive",
			"text", "_t", ".to", "bcrypt", "hash", "::make", "encode", "md5", "sha1", "sha256")
		inner = skipSpace(s, end+1)
		if skipQuote(s, inner) > inner || isQuote(peek(s, inner+1)) {
			return inner, converts
		}
	}
	return i, false
}

// directive reads a value that only a space parts from its name, as in
// --password x, ENV KEY x, #define KEY "x", SQL's PASSWORD 'x' and netrc.
func (f *Finder) directive(n name, i int) bool {
	s := f.Text
	before := window(s, n.start-maxGap, n.start)
	defined := s[n.start] == '-' && isSpace(peek(s, n.start-1)) || fold.HasSuffix(before, "env ", "define ", "(def ", "set ", "setx ")
	if n.kind < sensitive.SomeKey && !defined && (!isQuote(peek(s, i)) || !startsLine(s, n.start)) {
		return false
	}
	l, ok := f.literal(i)
	if !ok || !l.quoted && s[l.start] == '-' {
		return false
	}
	switch word := s[n.start:n.end]; {
	case defined:
		// In a sentence about the option, an ordinary word follows it.
		return f.assigned(n, l, l.quoted || !isWord(f.textOf(l)) || peek(s, l.next+1) == '-')
	case l.quoted:
		return f.assigned(n, l, startsLine(s, n.start) && s[i] != '`' && !isUpper(word[0]) || word == "PASSWORD" ||
			fold.HasSuffix(before, "with ", "login ", "encrypted ") || word == "password" && isComplex(f.textOf(l)))
	case word == "password" && contains(before, "login ", "machine "):
		return f.assigned(n, l, endsLine(s, l.next))
	}
	return startsLine(s, n.start) && endsLine(s, l.next) && f.assigned(n, l, isLower(s[n.start]) && !isWord(f.textOf(l)))
}

// reversed reads a comparison that puts the value first: "x" == password, "x".equals(password), assertEquals("x", password).
func (f *Finder) reversed(n name) bool {
	s := f.Text
	if n.kind < sensitive.Token {
		return false
	}
	end := skipBack(s, n.start, 6, func(c byte) bool { return c == '=' || c == '!' || c == ' ' || c == '$' })
	isMethod := fold.At(s, n.start-len(".equals("), ".equals(")
	if end == n.start && !isMethod {
		// The name may end a longer operand: response["token"], $user->password.
		end = skipBack(s, end, 48, func(c byte) bool { return c > ' ' && c != ',' && c != '=' })
		if end = skipBack(s, end, 1, isBlank); !fold.At(s, end-1, ",") {
			return false
		}
	}
	asserted := fold.At(s, end-1, ",")
	switch {
	case isMethod:
		end = n.start - len(".equals(")
	case asserted:
		end--
	case n.start-end < 2 || !contains(s[end:n.start], "==", "!="):
		return false
	}
	if !isQuote(peek(s, end-1)) {
		return false
	}
	start := skipBack(s, end-1, maxGap, func(c byte) bool { return !isQuote(c) && !isSpace(c) })
	if asserted && !fold.HasSuffix(window(s, start-16, start-1), "equals(", "equal(", "equal ", "equal(t, ", "same(") {
		return false
	}
	return peek(s, start-1) == s[end-1] && f.assigned(n, literal{start, end - 1, end, true}, !asserted || n.kind == sensitive.Password)
}

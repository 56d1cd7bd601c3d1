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
	closed := skipCloser(s, n, i)
	i = skipBlanks(s, closed)
	if isDigit(peek(s, i)) && fold.At(s, i+1, ": ") {
		i++ // one of several: Key 1: x
	}
	switch c := peek(s, i); {
	case c == '>' && !fold.At(s, i+1, "="):
		return f.element(n, i+1)
	case c == ',':
		return f.nextArgument(n, i+1, nameQuoted)
	case c == ':' && isJoint(s, n, i):
		return false
	case c == ':' && fold.At(s, n.start-2, "${"):
		// A default inside a reference: ${KEY:-default} or ${key:default}.
		l, ok := f.literal(fold.Skip(s, i, ":-", ":=", ":"))
		return ok && !fold.HasPrefix(s[i:], ":?", ":+") && f.assigned(n, l, true)
	}
	if j := fold.Skip(s, i, "- ", "– ", "— "); j > i && i > closed && n.kind >= sensitive.Token {
		l, ok := f.literal(j)
		return ok && f.assigned(n, l, n.kind == sensitive.Token && endsLine(s, l.next))
	}
	if j := skipOperator(s, i); j > i {
		return f.value(n, j) || s[i] == ':' && f.declared(n, j)
	}
	return f.declared(n, closed) || i > closed && !nameQuoted && f.directive(n, i)
}

// skipCloser returns the end of the bracket or the bold print at i that closes a name.
func skipCloser(s string, n name, i int) int {
	switch peek(s, i) {
	case ']', ')':
		return i + 1
	case '}':
		if i > n.end || peek(s, n.start-1) == '{' && isAlnum(peek(s, n.start-2)) {
			return i + 1
		}
	case '*':
		return fold.Skip(s, i, "**")
	}
	return i
}

// nextArgument reads the string at i that follows a name and a comma, as in getenv("KEY", "default"),
// define('KEY', 'value'), set(:token, 'value') and put(PASSWORD, "value").
func (f *Finder) nextArgument(n name, i int, nameQuoted bool) bool {
	s := f.Text
	l, ok := f.quoted(fold.Skip(s, skipSpace(s, i), "default=", "default: ", "default = "))
	if !ok || peek(s, l.next) == ':' {
		return false
	}
	if !nameQuoted {
		isSymbol := peek(s, n.start-1) == ':' && peek(s, n.start-2) != ':'
		isConstant := isUpper(s[n.end-1]) && n.kind >= sensitive.Token
		return (isSymbol || isConstant) && peek(s, l.next) == ')' && f.assigned(n, l, false)
	}
	if isBlank(peek(s, n.start-1)) || n.vendor && n.kind == sensitive.Hinted {
		return false
	}
	opener := skipBack(s, n.start-1, maxGap, func(c byte) bool { return isSpace(c) || isQuote(c) || c == '\\' }) - 1
	inCall := peek(s, opener) == '(' && isAlnum(peek(s, opener-1))
	inList := n.kind >= sensitive.Token && l.start-i < 7 && !endsLine(s, i)
	isFlag := s[n.start] == '-'
	return (inCall || inList) && f.assigned(n, l, inCall != isFlag)
}

// isJoint reports whether the colon at i joins parts of a path, a URL or an id, and assigns nothing.
func isJoint(s string, n name, i int) bool {
	if fold.HasPrefix(s[i:], "::", "://") {
		return true
	}
	before, joinsWord := peek(s, n.start-1), isAlnum(peek(s, i+1))
	if n.kind == sensitive.Hinted && i == n.end && joinsWord {
		return before != '{'
	}
	inPath := before == '/' && n.kind == sensitive.Password
	inID := before == ':' && joinsWord
	return (inPath || inID) && isAlnum(peek(s, n.start-2))
}

// skipOperator returns the end of an operator at i that gives a name a value, a default, or something to equal.
func skipOperator(s string, i int) int {
	switch peek(s, i) {
	case '=':
		return fold.Skip(s, i, "===", "==", "=>", "=")
	case ':':
		return fold.Skip(s, i, ":=", ":** ", ":string=", ":")
	case '!', '?', '|', '<', '-', '+', '%', 'o', 0xef:
		return fold.Skip(s, i, "!==", "!=", "??=", "??", "?=", "?:", "||=", "||", "<-", "-> ", "+=", "%3d", "%3a",
			"or ", "：")
	}
	return i
}

// declared skips a type between the name and its value: key: str = "", key string = "", key[32] = "".
func (f *Finder) declared(n name, i int) bool {
	s := f.Text
	j := skip(s, i, 40, func(c byte) bool { return isAlnum(c) || strings.IndexByte(" []&?<>_|", c) >= 0 })
	typeName := s[i:j]
	j = fold.Skip(s, j, "'static str ", "{ get; set; } ", "{ get; } ")
	if j == i || peek(s, j) != '=' || strings.Count(typeName, " ") > 4 {
		return false
	}
	if s[j-1] != ' ' && s[j-1] != ']' && s[i-1] != ':' {
		return false // without a space before the sign, this is the next attribute or parameter
	}
	l, ok := f.quoted(skipSpace(s, j+1))
	return ok && sensitive.RoleOf(fold.LastWord(typeName)) != sensitive.Attribute && f.assigned(n, l, true)
}

// value reads what follows an operator that ends at i.
func (f *Finder) value(n name, i int) bool {
	s := f.Text
	start := skipBlanks(s, fold.Skip(s, i, `\t`))
	if s[i-1] == ':' && start > i && fold.HasPrefix(s[start:], "&", "!!") {
		// YAML's anchor or tag comes before the value.
		if end := skip(s, fold.Skip(s, start, "&", "!!"), sensitive.MaxName, isNameByte); peek(s, end) == ' ' {
			l, ok := f.literal(end + 1)
			return ok && f.assigned(n, l, l.quoted || endsLine(s, l.next))
		}
	}
	if j := fold.Skip(s, start, "|-", ">-", "|", ">", `\`); isLineEnd(peek(s, j)) {
		return f.valueBelow(n, s[i-1], j, j > start)
	}
	if l, ok := f.quoted(start); ok {
		return f.assigned(n, l, s[start] != '`' || !fold.HasSuffix(s[:start], "or ")) // in prose, `this` or `that`
	}
	opensList := peek(s, start) == '(' || peek(s, start) == '['
	if opensList && fold.HasSuffix(f.labelOf(n), "auth", "credentials", "creds") && f.tuple(n, start) {
		return true
	}
	if fold.At(s, i-1, "={") && peek(s, n.start-1) == ';' {
		// ODBC quotes a value with braces.
		end := skip(s, start, maxGap, func(c byte) bool { return c != '}' && !isSpace(c) })
		return f.assigned(n, literal{start + 1, end, end, true}, count(s[start:end], isDigit) > 0)
	}
	if inner, converts := unwrap(s, start); inner > start {
		l, ok := f.quoted(inner)
		return ok && f.assigned(n, l, converts)
	}
	if l, ok := f.wholeSetting(n, i, start); ok {
		return f.assigned(n, l, true)
	}
	l, ok := f.literal(start)
	if ok && isScheme(f.textOf(l)) && peek(s, l.end) == ' ' {
		l, ok = f.bare(l.end + 1)
	}
	return ok && f.assigned(n, l, f.isSetting(n, i, l))
}

// wholeSetting reads a password at start that fills its line, as in a file of settings,
// and has a sign that would end a value anywhere else. Its operator ends at i.
func (f *Finder) wholeSetting(n name, i, start int) (literal, bool) {
	s := f.Text
	if n.kind != sensitive.Password || n.end != i-1 || !startsSetting(s, n.start) {
		return literal{}, false
	}
	end := skip(s, start, maxChosen, func(c byte) bool { return c > ' ' })
	value := s[start:end]
	isCutShort := !all(value, bareBytes.Has)
	// A connection string goes on with its next field.
	hasNextField := strings.Contains(value, ";") && hasAssignment(value)
	ok := isCutShort && !hasNextField && endsLine(s, end) && isPunctuatedPassword(value, false)
	return literal{start, end, end, true}, ok && !isQuote(s[start]) && !isQuote(s[end-1])
}

// valueBelow reads the line after the line end at i, unless that line is the next entry.
// A sign such as YAML's | may have announced it.
func (f *Finder) valueBelow(n name, operator byte, i int, announced bool) bool {
	s := f.Text
	l, ok := f.literal(fold.Skip(s, skipSpace(s, i), "- "))
	if !ok || peek(s, l.next) == ':' {
		return false
	}
	alone := endsLine(s, l.next)
	if operator == ':' && !alone && n.kind < sensitive.SomeKey {
		return false
	}
	if !l.quoted && (!alone || !announced && hasAssignment(f.textOf(l))) {
		return false
	}
	return f.assigned(n, l, announced || l.quoted && operator == '=')
}

func hasAssignment(s string) bool { return strings.Contains(strings.TrimRight(s, "="), "=") }

// isConcatenation is true of what "password=" + value + "&" seems to quote, which is code.
func isConcatenation(value string) bool {
	start := skip(value, 0, len(value), isQuote)
	value = value[start:skipBack(value, len(value), len(value)-start, isQuote)]
	if !fold.HasPrefix(value, "+", ".", ",", ")", ";") || isDense(value) {
		return false
	}
	return fold.HasSuffix(value, "+", ".", ",", "(", "=", ":") || contains(value, ");", "){", "))")
}

// isSetting reports whether the bare value after the operator that ends at i is text, and not a variable in code.
func (f *Finder) isSetting(n name, i int, l literal) bool {
	s := f.Text
	next := peek(s, l.next)
	isTight := n.end == i-1 && l.start == i
	switch {
	case isTight && s[i-1] == '=':
		// Keyword arguments are written this tightly too, but end in a comma or a bracket.
		return next != ',' && next != ')'
	case isTight && f.labelOf(n) == "pass" && fold.Contains(window(s, n.start-len(`-password "`), n.start), "-pass"):
		return true // OpenSSL's -passin pass:x
	}
	isOneSign := i-skipBlanks(s, fold.Skip(s, skipQuote(s, n.end), "**")) == 1
	return isOneSign && endsLine(s, l.next) && (s[i-1] == ':' || !isWord(f.textOf(l)))
}

// directive reads a value that only a space parts from its name, as in
// --password x, ENV KEY x, #define KEY "x", SQL's PASSWORD 'x' and netrc.
func (f *Finder) directive(n name, i int) bool {
	s, word := f.Text, f.labelOf(n)
	before := window(s, n.start-maxGap, n.start)
	isOption := word[0] == '-' && isSpace(peek(s, n.start-1))
	defined := isOption || fold.HasSuffix(before, "env ", "define ", "(def ", "set ", "setx ")
	quotedAtMargin := isQuote(peek(s, i)) && startsLine(s, n.start)
	if n.kind < sensitive.SomeKey && !defined && !quotedAtMargin {
		return false
	}
	l, ok := f.literal(i)
	if !ok || !l.quoted && s[l.start] == '-' {
		return false
	}
	switch value := f.textOf(l); {
	case defined:
		// In a sentence about the option, an ordinary word follows it.
		return f.assigned(n, l, l.quoted || !isWord(value) || peek(s, l.next+1) == '-')
	case l.quoted:
		isSetting := quotedAtMargin && s[i] != '`' && !isUpper(word[0])
		isSQL := word == "PASSWORD" || fold.HasSuffix(before, "with ", "login ", "encrypted ")
		isOffered := fold.HasSuffix(before, "with the ", "and ", "and the ")
		inSentence := word == "password" && (isOffered || isComplex(value))
		return f.assigned(n, l, isSetting || isSQL || inSentence)
	case word == "password" && contains(before, "login ", "machine "):
		return f.assigned(n, l, endsLine(s, l.next))
	default:
		fillsLine := startsLine(s, n.start) && endsLine(s, l.next)
		return fillsLine && f.assigned(n, l, isLower(word[0]) && !isWord(value))
	}
}

// reversed reads a comparison that puts the value first:
// "x" == password, "x".equals(password) and assertEquals("x", password).
func (f *Finder) reversed(n name) bool {
	s := f.Text
	if n.kind < sensitive.Token {
		return false
	}
	end := skipBack(s, n.start, 6, func(c byte) bool { return strings.IndexByte("=! $", c) >= 0 })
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
	certain := !asserted || n.kind == sensitive.Password
	return peek(s, start-1) == s[end-1] && f.assigned(n, literal{start, end - 1, end, true}, certain)
}

package syntax

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	// textToken spans a string's content, and rawToken one whose backslashes are literal.
	textToken
	rawToken
	patternToken
	operatorToken
	// openToken is a bracket, and templateToken opens a run of texts and bracketed expressions.
	openToken
	templateToken
	closeToken
)

type token struct {
	kind tokenKind
	// startsLine marks a line's first token, and indent is then its column.
	startsLine bool
	indent     uint16
	start, end int32
	// partner is the index of the token that closes this one, or opened it.
	partner int32
}

type lexer struct {
	source  string
	python  bool
	at      int
	tokens  []token
	open    []int32
	newLine bool
	line    int // where the current line starts
	// noPatternBefore keeps a line full of slashes from being searched once for each.
	noPatternBefore int
	tooDeep         bool
}

func (l *lexer) emit(kind tokenKind, start, end int) {
	t := token{kind: kind, start: int32(start), end: int32(end)}
	if l.newLine || len(l.tokens) == 0 {
		t.startsLine, t.indent, l.newLine = true, uint16(min(max(l.at-l.line, 0), 1<<15)), false
	}
	l.tokens = append(l.tokens, t)
}

func (l *lexer) push(kind tokenKind, start, end int) {
	if len(l.open) > MaxDepth {
		l.tooDeep, l.at = true, len(l.source)
	}
	l.open = append(l.open, int32(len(l.tokens)))
	l.emit(kind, start, end)
}

func (l *lexer) pop() {
	opener := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	l.tokens[opener].partner = int32(len(l.tokens))
	at := int32(min(l.at, len(l.source)))
	l.tokens = append(l.tokens, token{kind: closeToken, start: at, end: at, partner: opener})
}

func (l *lexer) closeAll() {
	for len(l.open) > 0 {
		l.pop()
	}
}

// code reads tokens to the end or, inside a template, to the brace that leaves floor brackets open.
func (l *lexer) code(floor int) {
	for l.at < len(l.source) {
		rest := l.source[l.at:]
		switch c := rest[0]; {
		case c == '\n':
			l.at++
			l.newLine, l.line = !l.python || len(l.open) == 0, l.at
		case c <= ' ':
			l.at++
		case c == '\\' && l.python:
			l.skipTo("\n", 1)
		case c == '#' && (l.python || strings.HasPrefix(rest, "#!")), !l.python && strings.HasPrefix(rest, "//"):
			l.skipTo("\n", 0)
		case !l.python && strings.HasPrefix(rest, "/*"):
			l.at += 2
			l.skipTo("*/", 2)
		case c == '"' || c == '\'' || c == '`' && !l.python:
			l.quoted("")
		case isWordByte(c):
			l.word()
		case c == '(' || c == '[' || c == '{':
			l.push(openToken, l.at, l.at+1)
			l.at++
		case c == ')' || c == ']' || c == '}':
			if len(l.open) > floor {
				l.pop()
			} else if floor > 0 && c == '}' {
				return
			}
			l.at++
		case l.python && floor > 0 && len(l.open) == floor && startsFormat(rest):
			l.skipTo("}", 0) // an f-string's conversion or format
		case c == '/' && !l.python && l.pattern():
		default:
			size := operatorSize(rest)
			l.emit(operatorToken, l.at, l.at+size)
			l.at += size
		}
	}
}

func (l *lexer) skipTo(mark string, past int) {
	if i := strings.Index(l.source[l.at:], mark); i >= 0 {
		l.at += i + past
	} else {
		l.at = len(l.source)
	}
}

func isWordByte(c byte) bool {
	alphanumeric := c|0x20-'a' < 26 || c-'0' < 10
	symbol := c == '_' || c == '$' || c == '#'
	return alphanumeric || symbol || c >= utf8.RuneSelf
}

func (l *lexer) word() {
	end := l.at + 1
	for end < len(l.source) && isWordByte(l.source[end]) && l.source[end] != '#' {
		end++
	}
	word := l.source[l.at:end]
	switch {
	case word[0]-'0' < 10:
		l.emit(numberToken, l.at, end)
	case l.python && len(word) <= 2 && startsQuote(l.source[end:]) &&
		strings.Trim(word, "rbfutRBFUT") == "":
		l.quoted(strings.ToLower(word))
		return
	default:
		l.emit(wordToken, l.at, end)
	}
	l.at = end
}

// operatorSize keeps ">" apart from what follows it, since it may close a type's arguments.
func operatorSize(rest string) int {
	for size := min(3, len(rest)); size > 1; size-- {
		switch rest[:size] {
		case "...", "===", "!==", "&&=", "||=", "??=",
			"=>", "->", "==", "!=", "<=", "<<", "&&", "||", "??",
			"++", "--", "**", "//", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=":
			return size
		case "?.":
			if len(rest) == 2 || rest[2]-'0' >= 10 {
				return size
			}
		}
	}
	return 1
}

// quoted reads a string, a template or an f-string, which starts after prefix.
func (l *lexer) quoted(prefix string) {
	rest := l.source[l.at+len(prefix):]
	quote := rest[:1]
	if l.python && len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0] {
		quote = rest[:3]
	}
	kind, hole := textToken, ""
	if strings.Contains(prefix, "r") {
		kind = rawToken
	}
	if quote == "`" {
		hole = "${"
	} else if strings.ContainsAny(prefix, "ft") {
		hole = "{"
	}
	if hole != "" {
		l.push(templateToken, l.at, l.at+1)
		defer l.pop()
	}
	start := l.at + len(prefix) + len(quote)
	for i := start; i < len(l.source); i++ {
		switch c := l.source[i]; {
		case c == '\\':
			if i++; strings.HasPrefix(l.source[i:], "\r\n") {
				i++
			}
		case c == quote[0] && strings.HasPrefix(l.source[i:], quote):
			l.emit(kind, start, i)
			l.at = i + len(quote)
			return
		case c == '\n' && len(quote) == 1 && quote != "`":
			// An apostrophe in JSX text, most likely: it must not swallow the file.
			l.emit(kind, start, i)
			l.at = i
			return
		case hole == "{" && strings.HasPrefix(l.source[i:], "{{"):
			i++
		case hole != "" && c == hole[0] && strings.HasPrefix(l.source[i:], hole):
			l.emit(kind, start, i)
			l.at = i + len(hole)
			l.hole()
			i, start = l.at, min(l.at+1, len(l.source))
		}
	}
	l.emit(kind, start, len(l.source))
	l.at = len(l.source)
}

// hole reads an expression inside a template, and stops on its closing brace.
func (l *lexer) hole() {
	outer := len(l.open)
	l.push(openToken, l.at-1, l.at)
	l.code(outer + 1)
	for len(l.open) > outer {
		l.pop()
	}
	l.newLine = false
}

// pattern reads a regular expression if one can stand here and ends on this line.
func (l *lexer) pattern() bool {
	if l.at < l.noPatternBefore || l.afterValue() {
		return false
	}
	inClass, i := false, l.at+1
	for ; i < len(l.source) && l.source[i] != '\n'; i++ {
		switch c := l.source[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			i = len(l.source) - len(strings.TrimLeft(l.source[i+1:], "dgimsuvy"))
			l.emit(patternToken, l.at, i)
			l.at = i
			return true
		}
	}
	l.noPatternBefore = i
	return false
}

// afterValue reports whether the last token ends a value, so that a slash divides.
func (l *lexer) afterValue() bool {
	if len(l.tokens) == 0 {
		return false
	}
	text := func(i int32) string { return l.source[l.tokens[i].start:l.tokens[i].end] }
	last := int32(len(l.tokens) - 1)
	switch l.tokens[last].kind {
	case wordToken:
		switch text(last) {
		case "return", "typeof", "case", "in", "of", "else", "void", "throw", "yield", "await", "do", "default":
			return last > 0 && text(last-1) == "."
		}
	case operatorToken:
		// "</" closes a JSX element.
		return text(last) == "++" || text(last) == "--" || text(last) == "<" && int(l.tokens[last].end) == l.at
	case openToken:
		return false
	case closeToken:
		opener := l.tokens[last].partner
		if text(opener) == "(" && opener > 0 {
			before := text(opener - 1)
			return before != "if" && before != "while" && before != "for"
		}
		return text(opener) != "{"
	}
	return true
}

// startsFormat reports whether the expression in an f-string's braces ends here.
func startsFormat(rest string) bool {
	return rest[0] == ':' || rest[0] == '!' && !strings.HasPrefix(rest, "!=")
}

func startsQuote(rest string) bool { return rest != "" && (rest[0] == '"' || rest[0] == '\'') }

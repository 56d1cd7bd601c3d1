package shell

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// language is an interpreter's role in programs.txt.
type language string

const (
	python language = "python"
	node   language = "node"
	ruby   language = "ruby"
	perl   language = "perl"
	php    language = "php"
	// awk has a role of its own, and is read as code only for system() and ENVIRON.
	awk language = "awk"
)

func isLanguage(role string) bool { return words.Among(role, "python node ruby perl php") }

type tokenKind uint8

const (
	endOfCode tokenKind = iota
	nameToken
	stringToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
}

// tokenize splits code into names, strings and symbols. It knows just enough of
// each language to tell a call from a string or a comment that mentions one.
func (l language) tokenize(code string) []token {
	var tokens []token
	for code != "" {
		length := 1
		switch c := code[0]; {
		case c == ' ' || c == '\t' || c == '\r':
		case c == '\\':
			length = min(2, len(code))
		case c == '#' && l != node, strings.HasPrefix(code, "//") && (l == node || l == php):
			length = lengthUntil(code, "\n")
		case strings.HasPrefix(code, "/*") && (l == node || l == php):
			length = min(lengthUntil(code, "*/")+2, len(code))
		case c == '"' || c == '\'' || c == '`':
			prefix := ""
			n := len(tokens) - 1
			afterName := n >= 0 && tokens[n].kind == nameToken
			if l == python && afterName && words.Among(tokens[n].text, "f r b u rb br rf fr") {
				prefix, tokens = tokens[n].text, tokens[:n]
			}
			tokens, length = l.appendString(tokens, code, prefix)
		case isNameByte(c):
			for length < len(code) && isNameByte(code[length]) {
				length++
			}
			tokens = append(tokens, token{nameToken, code[:length]})
		default:
			if len(code) > 1 && words.Among(code[:2], "== != => -> :: <= >= && || += =~ ?. ??") {
				length = 2
			}
			tokens = append(tokens, token{symbolToken, code[:length]})
		}
		code = code[length:]
	}
	return tokens
}

func lengthUntil(code, end string) int {
	if at := strings.Index(code, end); at >= 0 {
		return at
	}
	return len(code)
}

func isNameByte(c byte) bool {
	digit := c >= '0' && c <= '9'
	letter := c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z'
	return letter || digit || c == '_' || c == '$'
}

// appendString adds the string that starts code, and returns its length. One with
// expressions in it becomes a sum in parentheses, and Ruby's `command` a call.
func (l language) appendString(tokens []token, code, prefix string) ([]token, int) {
	quote := code[:1]
	if l == python && strings.HasPrefix(code, strings.Repeat(quote, 3)) {
		quote = code[:3]
	}
	// Ending a plain string at its line limits the harm of a quote inside a regular expression.
	oneLine, end := (l == python || l == node) && len(quote) == 1 && quote != "`", len(quote)
	for end < len(code) && !strings.HasPrefix(code[end:], quote) && (!oneLine || code[end] != '\n') {
		if code[end] == '\\' {
			end++
		}
		end++
	}
	body, length := code[len(quote):min(end, len(code))], min(end+len(quote), len(code))
	opener := ""
	switch {
	case strings.Contains(prefix, "f"):
		opener = "{"
	case l == node && quote == "`":
		opener = "${"
	case l == ruby && quote != "'":
		opener = "#{"
	case l == perl && quote != "'":
		opener = "$ENV{"
	}
	if quote == "`" && l != node {
		tokens = append(tokens, token{nameToken, "shell_exec"})
	}
	tokens = append(tokens, token{symbolToken, "("})
	for opener != "" && strings.Contains(body, opener) {
		var text, expression string
		text, body, _ = strings.Cut(body, opener)
		expression, body, _ = strings.Cut(body, "}")
		if l == perl {
			expression = opener + expression + "}"
		}
		tokens = append(tokens, token{stringToken, unescape(text)}, token{symbolToken, "("})
		tokens = append(append(tokens, l.tokenize(expression)...), token{symbolToken, ")"})
	}
	return append(tokens, token{stringToken, unescape(body)}, token{symbolToken, ")"}), length
}

// Package dotenv reads .env files literally: nothing is expanded or run. Where the
// tools that read such files disagree about a line, it refuses the line rather than
// guess. An error gives a line number and never any of the file's text.
package dotenv

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds a file's text.
const MaxSize = 8 << 20

// Entry is one assignment, which starts on Line.
type Entry struct {
	Name, Value string
	Line        int
}

// Error is a line that cannot be read in exactly one way.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// IsName reports whether every shell accepts name as a variable's.
func IsName(name string) bool {
	for i, c := range []byte(name) {
		if letter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// Parse returns a file's assignments in order, each name once.
func Parse(file io.Reader) ([]Entry, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxSize {
		return nil, fmt.Errorf("it is over %d MiB, too large for a dotenv file", MaxSize>>20)
	}
	p := parser{rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), line: 1}
	var entries []Entry
	seen := map[string]Entry{}
	for p.skipToAssignment() {
		entry, problem := p.assignment()
		earlier, repeated := seen[entry.Name]
		switch {
		case problem != "":
			return nil, &Error{entry.Line, problem}
		case !utf8.ValidString(entry.Value) || strings.ContainsRune(entry.Value, 0):
			return nil, &Error{entry.Line, "the value is not UTF-8 text; save the file as UTF-8"}
		case !repeated:
			seen[entry.Name] = entry
			entries = append(entries, entry)
		case earlier.Value != entry.Value:
			return nil, &Error{entry.Line, fmt.Sprintf("line %d gives the same name another value; remove one of them", earlier.Line)}
		}
	}
	return entries, nil
}

// blanks includes the no-break space that text copied from a web page brings along.
const blanks = " \t\u00a0"

// parser consumes text whose line breaks are all "\n". Its methods return a problem, or "".
type parser struct {
	rest string
	line int
}

func (p *parser) advance(n int) {
	p.line += strings.Count(p.rest[:n], "\n")
	p.rest = p.rest[n:]
}

func (p *parser) restOfLine() string {
	line, _, _ := strings.Cut(p.rest, "\n")
	return line
}

// skipToAssignment passes blank lines and comments, and reports whether anything is left.
func (p *parser) skipToAssignment() bool {
	for {
		// Files joined with cat have a byte order mark at the start of any line.
		p.advance(len(p.rest) - len(strings.TrimLeft(p.rest, blanks+"\n\ufeff")))
		if !strings.HasPrefix(p.rest, "#") {
			return p.rest != ""
		}
		p.advance(len(p.restOfLine()))
	}
}

func (p *parser) assignment() (entry Entry, problem string) {
	entry.Line = p.line
	left, right, found := strings.Cut(p.restOfLine(), "=")
	if !found {
		return entry, "it is not NAME=VALUE; start a comment with #, and quote a value that spans lines"
	}
	words := strings.Fields(left)
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if len(words) != 1 || !IsName(words[0]) {
		return entry, "a name has only letters, digits and underscores, and does not start with a digit"
	}
	entry.Name = words[0]
	p.advance(len(left) + len("="))

	value := strings.TrimLeft(right, blanks)
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		p.advance(len(right) - len(value))
		entry.Value, problem = p.quoted()
	} else {
		p.advance(len(right))
		entry.Value, problem = unquoted(right)
	}
	return entry, problem
}

// unquoted reads the rest of a line. A # starts a comment only after a blank.
func unquoted(text string) (value, problem string) {
	comment := ""
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && (text[i-1] == ' ' || text[i-1] == '\t') {
			text, comment = text[:i], text[i+1:]
			break
		}
	}
	value = strings.Trim(text, blanks)
	switch first, _ := utf8.DecodeRuneInString(value); {
	case value == "" && comment != "" && !strings.ContainsAny(comment[:1], " \t#"):
		return "", "the # could start the value or a comment; quote the value, or put a space after the #"
	case strings.ContainsRune("`“”‘’", first):
		return "", "the value starts with a backtick or a curly quote, which could be part of it or not; put it in straight single quotes"
	}
	return value, ""
}

func (p *parser) quoted() (value, problem string) {
	quote, end := p.rest[0], 1
	for ; end < len(p.rest) && p.rest[end] != quote; end++ {
		if quote == '"' && p.rest[end] == '\\' {
			end++
		}
	}
	if end >= len(p.rest) {
		return "", "the quote is never closed"
	}
	value = p.rest[1:end]
	p.advance(end + 1)
	if after := strings.TrimLeft(p.restOfLine(), blanks); after != "" && after[0] != '#' {
		return "", "text follows the closing quote; put the whole value in one pair of quotes, of a kind that it does not hold"
	}
	if quote == '"' {
		return unescape(value)
	}
	return value, ""
}

// unescape reads the inside of double quotes, where a backslash always has a character after it.
func unescape(text string) (value, problem string) {
	const escapes, meanings = `nrt"\$`, "\n\r\t\"\\$"
	var out strings.Builder
	var control, literal bool
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			out.WriteByte(text[i])
			continue
		}
		i++
		if known := strings.IndexByte(escapes, text[i]); known >= 0 {
			out.WriteByte(meanings[known])
			control = control || meanings[known] < ' '
		} else if text[i] == '\n' {
			return "", "a backslash ends a line inside the quotes, which could join the lines or not; remove it, or use single quotes"
		} else {
			out.WriteString(text[i-1 : i+1])
			literal = true
		}
	}
	if control && literal {
		// As in "C:\new\folder".
		return "", `some backslashes in the value look like \n, \r or \t and others do not; use single quotes to keep them all`
	}
	return out.String(), ""
}

// Package dotenv reads and writes .env files, and runs nothing. Where the tools that read
// such files disagree about a line, it refuses the line or says what is in doubt.
// An error gives a line number and never any of the file's text.
package dotenv

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"
)

// MaxSize bounds a file's text.
const MaxSize = 8 << 20

// Entry is one assignment, which starts on Line.
type Entry struct {
	Name, Value string
	Line        int
	// Expands marks a value that refers to other variables. See Expand.
	Expands bool
	// Doubt says how some tools read the line otherwise, and how to settle that. It is empty if they agree.
	Doubt string
}

// Error is a line that cannot be read in exactly one way.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// IsName reports whether every shell accepts name as a variable's.
func IsName(name string) bool { return name != "" && leadingName(name) == name }

// Parse returns a file's assignments in order, each name once.
func Parse(file io.Reader) ([]Entry, error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	p := parser{rest: text, line: 1}
	var lines []assignment
	seen := map[string]Entry{}
	for p.skipToAssignment() {
		next, problem := p.assignment()
		earlier, repeated := seen[next.Name]
		switch {
		case problem != "":
			return nil, &Error{next.Line, problem}
		case !utf8.ValidString(next.Value) || strings.ContainsRune(next.Value, 0):
			return nil, &Error{next.Line, "the value is not UTF-8 text; save the file as UTF-8"}
		case !repeated:
			seen[next.Name] = next.Entry
			lines = append(lines, next)
		case earlier.Value != next.Value:
			problem = fmt.Sprintf("line %d gives the same name another value; remove one of them", earlier.Line)
			return nil, &Error{next.Line, problem}
		}
	}
	var entries []Entry
	for _, line := range lines {
		if escaped := strings.Count(line.written, `\$`); line.mayExpand(escaped) {
			line.readDollars(escaped > 0, func(name string) bool { return seen[name].Line > 0 })
		}
		entries = append(entries, line.Entry)
	}
	return entries, nil
}

// assignment is an entry with its value as it was written, quotes and all.
type assignment struct {
	Entry
	written string
}

// mayExpand reports whether the value has a $ that neither single quotes nor a backslash protects.
func (a assignment) mayExpand(escaped int) bool {
	return !strings.HasPrefix(a.written, "'") && strings.Count(a.written, "$") > escaped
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

func (p *parser) assignment() (entry assignment, problem string) {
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
		before := p.rest
		entry.Value, problem = p.quoted()
		entry.written = before[:len(before)-len(p.rest)]
		return entry, problem
	}
	p.advance(len(right))
	entry.Value, problem = unquoted(right)
	entry.written = entry.Value
	if strings.Contains(entry.Value, "#") {
		entry.Doubt = "the # is kept as part of the value, where Node's dotenv starts a comment; " +
			"quote the value, or put a space before the #"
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
		return "", "the value starts with a backtick or a curly quote, which could be part of it or not; " +
			"put it in straight single quotes"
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
		return "", "text follows the closing quote; " +
			"put the whole value in one pair of quotes, of a kind that it does not hold"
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
			return "", "a backslash ends a line inside the quotes, which could join the lines or not; " +
				"remove it, or use single quotes"
		} else {
			out.WriteString(text[i-1 : i+1])
			literal = true
		}
	}
	if control && literal {
		// As in "C:\new\folder".
		return "", `some backslashes in the value look like \n, \r or \t and others do not; ` +
			`use single quotes to keep them all`
	}
	return out.String(), ""
}

// Scan yields every assignment in text, where Parse would stop at the first problem.
// A line that cannot be read has only its Line, and its text as the Value.
func Scan(text string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for p := (parser{rest: withPlainBreaks(text), line: 1}); p.skipToAssignment(); {
			start := p
			next, problem := p.assignment()
			if problem != "" {
				p = start
				next.Entry = Entry{Line: p.line, Value: p.restOfLine()}
				p.advance(len(next.Value))
			}
			if !yield(next.Entry) {
				return
			}
		}
	}
}

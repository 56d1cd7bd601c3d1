package match

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

// Span is bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Pattern is a regular expression. A group named "value" narrows each match to itself.
type Pattern struct {
	source string

	parsed   sync.Once
	err      error
	required literal
	// oneLine is set when no match can hold a line break or depends on where the text starts or ends.
	oneLine bool

	compiled sync.Once
	regexp   *regexp.Regexp
}

// literal is text that every match holds. It is empty when there is none to rely on.
type literal struct {
	text string
	// folded marks a text in ASCII, never empty, that stands for any letter case.
	folded bool
}

func (l literal) index(text string) int {
	if !l.folded {
		return strings.Index(text, l.text)
	}
	const caseBit = 'a' - 'A'
	first := l.text[0] | caseBit
	for i := range len(text) - len(l.text) + 1 {
		if text[i]|caseBit == first && strings.EqualFold(text[i:i+len(l.text)], l.text) {
			return i
		}
	}
	return -1
}

// NewPattern returns a pattern that is read on first use.
func NewPattern(source string) *Pattern { return &Pattern{source: source} }

func (p *Pattern) String() string { return p.source }

// MarshalText returns the pattern as it was written.
func (p *Pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }

// Check reports what is wrong with the pattern, without the cost of compiling it.
func (p *Pattern) Check() error {
	p.parsed.Do(func() {
		tree, err := syntax.Parse(p.source, syntax.Perl)
		if cause, ok := errors.AsType[*syntax.Error](err); ok {
			p.err = fmt.Errorf("not a regular expression in RE2 syntax: %s", cause.Code)
			return
		}
		p.required, p.oneLine = required(tree), staysOnOneLine(tree)
	})
	return p.err
}

// Find returns the matches in text that are not empty. It panics on a pattern
// that fails Check: a check that cannot be made must not pass as "no match".
func (p *Pattern) Find(text string) []Span {
	if err := p.Check(); err != nil {
		panic(err)
	}
	if p.required.index(text) < 0 {
		return nil
	}
	p.compiled.Do(func() { p.regexp = regexp.MustCompile(p.source) })
	if !p.oneLine || p.required.text == "" {
		return p.appendMatches(nil, text, 0)
	}
	// The matcher is a hundred times slower than a search for a literal, so it sees only the lines that hold one.
	var spans []Span
	for at := 0; ; {
		hit := p.required.index(text[at:])
		if hit < 0 {
			return spans
		}
		start := at + strings.LastIndexByte(text[at:at+hit], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		spans = p.appendMatches(spans, line, start)
		at = start + len(line)
	}
}

func (p *Pattern) appendMatches(spans []Span, text string, offset int) []Span {
	group := max(0, p.regexp.SubexpIndex("value"))
	for _, at := range p.regexp.FindAllStringSubmatchIndex(text, -1) {
		if start, end := at[2*group], at[2*group+1]; start < end {
			spans = append(spans, Span{offset + start, offset + end})
		}
	}
	return spans
}

// required returns the longest literal that every match of tree holds.
func required(tree *syntax.Regexp) (longest literal) {
	switch tree.Op {
	case syntax.OpLiteral:
		folded := tree.Flags&syntax.FoldCase != 0
		text := string(tree.Rune)
		if folded {
			text = strings.ToLower(text)
		}
		// A byte search cannot stand in for these. K and S each fold to a letter beyond ASCII, too.
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool {
			foldsBeyondASCII := r >= utf8.RuneSelf || r == 'k' || r == 's'
			return r == utf8.RuneError || folded && foldsBeyondASCII
		}) {
			if len(piece) > len(longest.text) {
				longest = literal{piece, folded}
			}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if tree.Op == syntax.OpRepeat && tree.Min == 0 {
			break
		}
		for _, part := range tree.Sub {
			if candidate := required(part); len(candidate.text) > len(longest.text) {
				longest = candidate
			}
		}
	}
	return longest
}

func staysOnOneLine(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return false
	case syntax.OpLiteral:
		return !strings.ContainsRune(string(tree.Rune), '\n')
	case syntax.OpCharClass:
		for i := 0; i < len(tree.Rune); i += 2 {
			if tree.Rune[i] <= '\n' && '\n' <= tree.Rune[i+1] {
				return false
			}
		}
	}
	for _, part := range tree.Sub {
		if !staysOnOneLine(part) {
			return false
		}
	}
	return true
}

package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
)

// A literal is a value as it is written at [start, end), without its quotes.
type literal struct {
	start, end int
	// next is the first byte after the closing quote.
	next   int
	quoted bool
}

func (f *Finder) textOf(l literal) string { return f.Text[l.start:l.end] }

// maxValue is the longest value. Session tokens reach a few thousand bytes.
const maxValue = 8192

// skipQuote returns the end of a quote at i. It is escaped if the text is itself in a string, a page, a URL or CSV.
func skipQuote(s string, i int) int {
	switch peek(s, i) {
	case '"':
		if next := peek(s, i+2); peek(s, i+1) == '"' && (isAlnum(next) || next == ':') {
			return i + 2
		}
		return i + 1
	case '\'', '`':
		return i + 1
	case '\\':
		if j := skip(s, i, 7, func(c byte) bool { return c == '\\' }); isQuote(peek(s, j)) {
			return j + 1
		}
		return fold.Skip(s, i, `\u0022`, `\u0027`, `\x22`, `\x27`)
	case '&':
		return fold.Skip(s, i, "&quot;", "&#34;", "&#39;")
	case '%':
		return fold.Skip(s, i, "%22")
	case 0xe2:
		return fold.Skip(s, i, "“", "”", "‘", "’")
	}
	return i
}

// quoted reads the one-line string that opens at i, after any prefix such as b, r, L or @.
func (f *Finder) quoted(i int) (literal, bool) {
	s := f.Text
	if inner := i + 1; peek(s, i) == '"' && fold.At(s, inner, `\"`) {
		i = inner // source code in a string, as in Gradle's buildConfigField
	}
	if isQuote(peek(s, i+1)) && strings.IndexByte("bBrRuULNEf@", s[i]) >= 0 {
		i++
	}
	start := skipQuote(s, i)
	if start == i {
		return literal{}, false
	}
	closer := s[i:start]
	switch {
	case closer == "“":
		closer = "”"
	case closer == "‘":
		closer = "’"
	case len(closer) == 1 && peek(s, start) == s[i] && peek(s, start+1) == s[i]:
		start += 2
		closer = s[i:start]
	}
	for end, limit := start, min(len(s), start+maxValue); end < limit && !isLineEnd(s[end]); end++ {
		if s[end] == closer[0] && strings.HasPrefix(s[end:], closer) {
			return literal{start, end, end + len(closer), true}, true
		}
		if s[end] == '\\' {
			end++
		} else if (s[end] == 0xe2 || s[end] == '&') && skipQuote(s, end) > end {
			break
		}
	}
	return literal{}, false
}

// bareBytes is every printable byte but the space, quotes and , ; < \
var bareBytes = ascii.Set{
	0xfffffffe << ' ' &^ (1<<'"' | 1<<'\'' | 1<<',' | 1<<';' | 1<<'<'),
	(1<<63 - 1) &^ (1<<('`'-64) | 1<<('\\'-64)),
}

// bare reads the unquoted value at i, up to a space or a delimiter of the text around it.
func (f *Finder) bare(i int) (literal, bool) {
	// One value can hold another's name, as in auth=token=abc, but not without end.
	if !f.bareValues.enter(i) {
		return literal{}, false
	}
	s := f.Text
	if end := appPasswordEnd(s, i); end > i {
		return literal{i, end, end, false}, true
	}
	end := bareBytes.End(s, min(i, len(s)), maxValue)
	if fold.At(s, end-len("&amp"), "&amp;") {
		end = bareBytes.End(s, end+1, maxValue)
	}
	f.bareValues.end = max(f.bareValues.end, end)
	value := s[i:end]
	for at := range len(value) {
		// An ampersand ends a query parameter, but is a character of a password like Tr0ub4dor&3.
		if c := value[at]; c != '&' && c != '%' {
			continue
		}
		next := fold.Skip(s, i+at, "&amp;", "&", "%26")
		if next > i+at && fold.HasPrefix(s[skip(s, next, 40, isNameByte):], "=", "%3d") {
			value = value[:at]
			break
		}
	}
	if !isAlnum(peek(value, len(value)-1)) && !strings.ContainsAny(value, "([{") {
		value = strings.TrimRight(value, ")]}>.:|")
	}
	end = i + len(value)
	return literal{i, end, end, false}, end > i
}

// literal reads the quoted or bare value at i.
func (f *Finder) literal(i int) (literal, bool) {
	if l, ok := f.quoted(i); ok {
		return l, true
	}
	// A quote that never closes may have been cut off, or close on a later line.
	return f.bare(skipQuote(f.Text, i))
}

// endsLine reports whether nothing but a comment follows i on its line.
func endsLine(s string, i int) bool {
	j := skipBlanks(s, i)
	c := peek(s, j)
	if isLineEnd(c) || fold.Skip(s, j, `\n`, `\r`) > j {
		return true
	}
	return j > i && (c == '#' || c == '\\')
}

// startsLine reports whether only indentation, a bullet or a comment sign comes before i on its line.
func startsLine(s string, i int) bool {
	return isLineStart(s, skipBack(s, i, maxGap, func(c byte) bool { return isBlank(c) || c == '-' || c == '#' }))
}

// startsSetting is startsLine for a name that a shell may export.
func startsSetting(s string, i int) bool { return startsLine(s, i) || fold.HasSuffix(s[:i], "export ") }

func isLineStart(s string, i int) bool { return isLineEnd(peek(s, i-1)) || s[:i] == "\ufeff" }

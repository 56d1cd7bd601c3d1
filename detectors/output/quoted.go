package output

import (
	"path"
	"slices"
	"strings"
)

// Quotes are the characters that open a string.
const Quotes = "\"'`"

// QuotesAlike reports whether a file's language reads the same escapes, and no variables, in both kinds of quotes.
func QuotesAlike(file string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".py"}, path.Ext(file))
}

// StringAround returns the inside of the one-line string that a value is part of, and its quote.
// If there is none, it returns the value's line and 0.
func StringAround(text string, value Span) (inside Span, quote byte) {
	const reach = 4 << 10 // A minified file is one line.
	from := max(value.Start-reach, 0)
	rest, _, _ := strings.Cut(text[value.End:min(value.End+reach, len(text))], "\n")
	line := Span{Start: from + strings.LastIndexByte(text[from:value.Start], '\n') + 1, End: value.End + len(rest)}
	if line.Start < value.Start && rest != "" {
		if quote = text[value.Start-1]; quote == rest[0] && strings.IndexByte(Quotes, quote) >= 0 {
			return value, quote
		}
	}
	for at := line.Start; at < value.Start; at++ {
		if strings.IndexByte(Quotes, text[at]) < 0 {
			continue
		}
		// A quote that never closes is an apostrophe.
		end := closingQuote(text[:line.End], at)
		if end >= value.End {
			return Span{Start: at + 1, End: end}, text[at]
		}
		at = max(at, end)
	}
	return line, 0
}

func closingQuote(text string, opening int) int {
	for at := opening + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case text[opening]:
			return at
		}
	}
	return -1
}

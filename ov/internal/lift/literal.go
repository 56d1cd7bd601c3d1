package lift

import (
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/output"
)

func isQuoted(text string) bool { return strings.IndexAny(text, output.Quotes) == 0 }

// stringAround widens a value to the string or the address that it is part of, and returns that string's quote, or 0.
// It does not widen to a string into which a program fills other values.
func stringAround(text string, value output.Span) (whole output.Span, quote byte) {
	whole, quote = output.StringAround(text, value)
	if quote == 0 || strings.ContainsAny(text[whole.Start:value.Start]+text[value.End:whole.End], "{ ") {
		return addressAround(text, value, whole), quote
	}
	return whole, quote
}

// addressAround widens a value, within bounds, to the URL that it is part of, if there is one.
func addressAround(text string, value, bounds output.Span) output.Span {
	before, after := text[bounds.Start:value.Start], text[value.End:bounds.End]
	before = before[strings.LastIndexAny(before, " \t>")+1:]
	scheme, _, isURL := strings.Cut(before, "://")
	before = before[strings.LastIndexByte(scheme, '=')+1:]
	if end := strings.IndexAny(after, " \t\r<"); end >= 0 {
		after = after[:end]
	}
	if !isURL || strings.Contains(before+after, "{") {
		return value
	}
	return output.Span{Start: value.Start - len(before), End: value.End + len(after)}
}

// decoded returns a piece of the file without the escapes of its quotes, or the layout of its lines.
func (f file) decoded(span output.Span, quote byte) string {
	text := f.text[span.Start:span.End]
	if strings.Contains(text, "\n") {
		return joinedLines(text)
	}
	if escapes := f.formatEscapes(); escapes != nil {
		return escapes.Replace(text)
	}
	switch extension := path.Ext(f.path); {
	case quote == '"':
		return unescaped(text)
	case quote == 0:
		return text
	case output.QuotesAlike(f.path):
		return unescaped(text)
	case extension == ".rb" || extension == ".php":
		return strings.NewReplacer(`\\`, `\`, `\'`, "'").Replace(text)
	}
	return text
}

// formatEscapes returns those of a format that has the same ones in quotes and outside them, or nil.
func (f file) formatEscapes() *strings.Replacer {
	switch strings.ToLower(path.Ext(f.path)) {
	case ".xml", ".config", ".plist":
		return strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'")
	case ".properties":
		return strings.NewReplacer(`\\`, `\`, `\:`, ":", `\=`, "=", `\#`, "#", `\!`, "!", `\ `, " ")
	}
	return nil
}

// unescaped reads the escapes that most languages share, and leaves any other as it is.
func unescaped(text string) string {
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found {
			return string(out)
		}
		if strings.IndexAny(rest, output.Quotes+"/$") == 0 {
			out, text = append(out, rest[0]), rest[1:]
		} else if r, _, tail, err := strconv.UnquoteChar(`\`+rest, 0); err == nil {
			out, text = utf8.AppendRune(out, r), tail
		} else {
			out, text = append(out, '\\'), rest
		}
	}
}

// joinedLines reads a key that is indented, or written as a string for each line.
func joinedLines(text string) string {
	var lines []string
	for i, line := range strings.Split(text, "\n") {
		if opening := strings.IndexAny(line, output.Quotes); i > 0 && opening >= 0 {
			line = line[opening+1:]
		}
		if closing := strings.IndexAny(line, output.Quotes); closing >= 0 {
			line = line[:closing]
		}
		lines = append(lines, strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(line), `\`), `\n`))
	}
	return strings.Join(lines, "\n")
}

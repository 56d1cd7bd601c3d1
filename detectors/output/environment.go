package output

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/detectors/sensitive"
)

// SecretVariables returns the values of the secret-named variables in text, if it lists an environment.
func SecretVariables(text string, source Source) []Span {
	form := dumpForm(text, source)
	if form == "" && source != Certain {
		return nil
	}
	var spans []Span
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && inVariableName(text[at]) {
			at++
		}
		from, ok := valueAfter(text, at)
		if at == start {
			at++
		} else if ok && listed(text, start, at, from, form) {
			if from, to, ok := dumpedValue(text, start, at, from); ok {
				spans, at = append(spans, Span{from, to}), to
			}
		}
	}
	return spans
}

// dumpForm recognises an environment that a script, a crash report or a container tool
// printed, by the variables that every one has. It returns what stands between a name and its value, or "".
func dumpForm(text string, source Source) string {
	formOf := func(name, valueStart string) string {
		for at := 0; ; {
			next := strings.Index(text[at:], name)
			if next < 0 {
				return ""
			}
			at += next + len(name)
			if from, ok := valueAfter(text, at); ok && (at == len(name) || !inVariableName(text[at-len(name)-1])) &&
				strings.HasPrefix(strings.TrimLeft(text[from:], `"'`), valueStart) {
				return text[at:from]
			}
		}
	}
	form := formOf("PATH", "/")
	if form = cmp.Or(form, formOf("HOME", "/")); form == "" {
		return ""
	}
	// Scripts, tests and Dockerfiles set a few of these themselves.
	wanted := 2
	if source == Document {
		wanted = 5
	}
	for name := range strings.FieldsSeq("PATH HOME PWD SHLVL HOSTNAME USER LOGNAME SHELL LANG TERM") {
		if formOf(name, "") == form {
			wanted--
		}
	}
	if wanted > 0 {
		return ""
	}
	return form
}

// listed tells a dump's name, at [start, end) with its value at from, from one in code or prose beside it.
func listed(text string, start, end, from int, form string) bool {
	name, separator := text[start:end], text[end:from]
	if form != "" && separator != form && separator != "=" {
		return false
	}
	startsLine := start == 0 || strings.IndexByte("\n\x00\"", text[start-1]) >= 0
	quoted := strings.ContainsAny(separator, `"']`) || startsWith(text[from:], `"`, "'")
	return startsLine && separator == "=" || quoted || name == strings.ToUpper(name)
}

// valueAfter returns where the value starts for a name that ends at end: in
// the forms of env, export -p, JSON, and the maps of Python, Node, Ruby and PHP.
func valueAfter(text string, end int) (int, bool) {
	rest := text[end:]
	if rest != "" && strings.IndexByte(`"']`, rest[0]) >= 0 {
		rest = rest[1:]
	}
	for _, separator := range [...]string{"=>", " => ", "=", " = ", ": ", ":"} {
		if value, ok := strings.CutPrefix(rest, separator); ok {
			return len(text) - len(value), true
		}
	}
	return 0, false
}

// dumpedValue returns the span to hide of the value at from, whose name is at [start, end).
func dumpedValue(text string, start, end, from int) (_, to int, ok bool) {
	if from == len(text) {
		return 0, 0, false
	}
	if !sensitive.LikelySecret(text[start:end]) {
		return urlPassword(text, from)
	}
	if strings.HasPrefix(text[from:], "$'") {
		from++ // How "set" quotes control characters.
	}
	var quote byte
	if text[from] == '"' || text[from] == '\'' {
		quote, from = text[from], from+1
	} else if start > 0 && text[start-1] == '"' && text[end] == '=' {
		quote = '"' // "NAME=value", as container tools list it.
	}
	// A reference is no value, nor is what a mask has hidden already.
	if startsWith(text[from:], "${", "$(", "[REDACTED") {
		return 0, 0, false
	}
	to = valueEnd(text, from, quote)
	name, reference := strings.CutPrefix(text[from:to], "$")
	return from, to, to > from && (!reference || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "")
}

// urlPassword returns the span of the password in a URL that starts at from.
func urlPassword(text string, from int) (start, end int, ok bool) {
	const longest = 512
	url := text[from:min(len(text), from+longest)]
	authority, ok := strings.CutPrefix(strings.TrimLeft(url, `"'abcdefghijklmnopqrstuvwxyz0123456789+`), "://")
	if !ok {
		return 0, 0, false
	}
	from += len(url) - len(authority)
	if length := strings.IndexAny(authority, "/\"' \r\n\x00"); length >= 0 {
		authority = authority[:length]
	}
	start, end = strings.IndexByte(authority, ':')+1, strings.LastIndexByte(authority, '@')
	return from + start, from + end, 0 < start && start < end && authority[start] != '$'
}

// valueEnd returns where the value at from ends: at its closing quote, else with its line.
func valueEnd(text string, from int, quote byte) int {
	for at := from; quote != 0 && at < len(text); at++ {
		if text[at] == '\\' {
			at++
		} else if text[at] == quote {
			if at+1 == len(text) || strings.IndexByte(",;}]) \r\n", text[at+1]) >= 0 {
				return at
			}
			break
		}
	}
	if length := strings.IndexAny(text[from:], "\r\n\x00"); length >= 0 {
		return from + length
	}
	return len(text)
}

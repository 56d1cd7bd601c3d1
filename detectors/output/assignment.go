package output

import (
	"strings"
)

// SplitAssignment returns a line's key and all that follows it. A line with no key
// is all value, unless it is mere structure.
func SplitAssignment(line string) (key, value string) {
	line = strings.TrimLeft(line, " \t\ufeff")
	if strings.Trim(line, "{}[],# \t") == "" || line[0] == '[' && strings.HasSuffix(line, "]") {
		return "", ""
	}
	rest := strings.TrimPrefix(strings.TrimLeft(line, "#; "), "export ")
	inKey := func(r rune) bool { return r < 0x80 && inVariableName(byte(r)) || strings.ContainsRune(`"'.-`, r) }
	afterKey := strings.TrimLeftFunc(rest, inKey)
	key = rest[:len(rest)-len(afterKey)]
	afterKey = strings.TrimLeft(afterKey, " \t")
	if key == "" || !strings.HasPrefix(afterKey, "=") && !strings.HasPrefix(afterKey, ": ") && afterKey != ":" {
		return "", line
	}
	value = strings.TrimLeft(afterKey[1:], " \t")
	// Base64 ends in padding, which is no assignment.
	if afterKey[0] == '=' && strings.Trim(value, "=") == "" && key != strings.ToUpper(key) {
		return "", line
	}
	return key, value
}

// Assigns reports whether a line gives a value to a name.
func Assigns(line string) bool {
	key, value := SplitAssignment(line)
	// A message about a file, as in ".env: error: ...", starts with a space.
	if key == "" || value == "" || isNumber(key) {
		return false
	}
	return line[0] != ' ' || key[0] == '"'
}

// appendValue adds the value of a credential file's line, which ends at offset end.
func appendValue(spans []Span, end int, line string) []Span {
	if _, value := SplitAssignment(line); value != "" {
		return append(spans, Span{end - len(value), end})
	}
	return spans
}

package redact

import (
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// withoutNamedValues hides what a command calls a credential, however short or plain
// that is: the detectors pass over such values, but a log has no use for them.
func withoutNamedValues(text string) string {
	text = text[:min(len(text), 8*maxSummary)] // Four bytes to a character, and as much again for blanks.
	var kept strings.Builder
	done := 0
	for at := 1; at < len(text); at++ {
		length := secretAfter(text, at)
		if length == 0 || strings.HasPrefix(strings.TrimLeft(text[at+1:], `"'`), markerOpening) {
			continue
		}
		kept.WriteString(text[done:at+1] + ellipsis)
		at += length
		done = at + 1
	}
	return kept.String() + text[done:]
}

// secretAfter returns the length of the credential that the byte at an offset leads into, or zero.
func secretAfter(text string, at int) int {
	separator, rest := text[at], text[at+1:]
	// A here-string is input, like the here-document that a summary leaves out.
	if strings.HasSuffix(strings.TrimSuffix(text[:at+1], " "), "<<<") && rest != "" && rest[0] != ' ' {
		return valueLength(rest)
	}
	if !strings.ContainsRune("=: ", rune(separator)) || rest == "" {
		return 0
	}
	before := strings.TrimSuffix(text[:at], ":")
	name := before[strings.LastIndexAny(before, " \t\n\"'?&;,=/({")+1:]
	inHeader := len(before) < at
	named := sensitive.LikelySecret(strings.TrimLeft(name, "-"))
	switch separator {
	case '=':
		inQuery := strings.HasSuffix(before, "?"+name) || strings.HasSuffix(before, "&"+name)
		if named || inQuery && valueLength(rest) >= credential.MinLength {
			return valueLength(rest)
		}
	case ':':
		if strings.HasSuffix(before, "://"+name) {
			host, _, _ := strings.Cut(rest, " ")
			return max(0, strings.LastIndexByte(host, '@'))
		}
	default:
		next, _, _ := strings.Cut(rest, " ")
		isOption := strings.HasPrefix(name, "--") && rest[0] != '-'
		takesNext := isOption || inHeader && !isScheme(next)
		if isScheme(name) || named && takesNext {
			return valueLength(rest)
		}
	}
	return 0
}

func isScheme(word string) bool { return word == "Bearer" || word == "Basic" }

// valueLength measures the quoted text, or the word, with which text starts.
func valueLength(text string) int {
	if quote := text[:1]; quote == `"` || quote == "'" {
		inner, _, _ := strings.Cut(text[1:], quote)
		return min(len(text), len(inner)+2)
	}
	return strings.IndexAny(text+" ", " \t\n\"'&;")
}

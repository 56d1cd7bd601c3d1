package mask

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// selfEscaping holds the characters that begin an escape of themselves.
const selfEscaping = `\%&`

// opensEscape reports whether c can begin an escape of another character, or a gap.
func opensEscape(c byte) bool {
	switch c {
	case '\\', '%', '&', '+', ' ', ':', '\r', '\n':
		return true
	}
	return false
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// firstCharacter returns the bytes of text's first character.
func firstCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

// spellingsOf lists the ways in which encoders write a character that is not an
// ASCII letter or digit: in URLs and JSON (once or twice over), shells, Python and HTML.
func spellingsOf(character string) []string {
	r, _ := utf8.DecodeRuneInString(character)
	if r == '\\' { // RequotingsOf has the spellings that repeat it.
		return []string{`\`, "%5c", "%5C", "%255c", "%255C", `\x5c`, `\x5C`, `\u005c`, `\u005C`}
	}
	spellings := []string{character}
	for _, digits := range []string{"x", "X"} {
		var percent, bytewise, octal, unicode string
		for _, b := range []byte(character) {
			percent += fmt.Sprintf("%%%02"+digits, b)
			bytewise += fmt.Sprintf(`\x%02`+digits, b)
			octal += fmt.Sprintf(`\%03o`, b)
		}
		if utf8.RuneSelf <= r && r <= 0xff { // Python's ascii and JavaScript's escape write Latin-1.
			spellings = append(spellings, fmt.Sprintf(`\x%02`+digits, r), fmt.Sprintf("%%%02"+digits, r))
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			unicode += fmt.Sprintf(`\u%04`+digits, unit)
		}
		spellings = append(spellings, percent, strings.ReplaceAll(percent, "%", "%25"),
			bytewise, octal, unicode, strings.ReplaceAll(unicode, `\`, `\\`))
	}
	if control := strings.IndexRune("\b\f\n\r\t", r); control >= 0 {
		letter := "bfnrt"[control : control+1]
		spellings = append(spellings, `\`+letter, `\\`+letter)
	} else if r < utf8.RuneSelf {
		spellings = append(spellings, `\`+character, `\\\`+character)
	}
	switch r {
	case ' ':
		spellings = append(spellings, "+")
	case '\n':
		spellings = append(spellings, "\r\n")
	case '/':
		spellings = append(spellings, `\\/`)
	case '&':
		spellings = append(spellings, "&amp;")
	case '<':
		spellings = append(spellings, "&lt;")
	case '>':
		spellings = append(spellings, "&gt;")
	case '"':
		spellings = append(spellings, "&quot;", "&#34;")
	case '\'':
		spellings = append(spellings, "&#39;", "&#x27;")
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// RequotingsOf returns text, and text with the escapes that repeat the character they stand for.
// Were these spellings, a run of backslashes could be read in as many ways as it is long.
func RequotingsOf(text string) []string {
	forms := []string{text}
	for _, escape := range [...][2]string{
		{`\`, `\\`}, {`\`, `\\\\`}, {"'", `'\''`}, {"'", `'"'"'`},
		{`"`, `""`}, {"'", "''"}, {"$", "$$"}, // CSV; SQL and YAML; Make and Compose
	} {
		if strings.Contains(text, escape[0]) {
			forms = append(forms, strings.ReplaceAll(text, escape[0], escape[1]))
		}
	}
	return forms
}

// What tools put between the characters of base64 and the bytes of hex.
var (
	lineBreaks = [...]string{"\n", "\r\n", `\n`, `\r\n`}
	hexGaps    = [...]string{"\n", "\r\n", `\n`, "\n ", " ", ":", "%", `\x`, `\u00`, "  "}
)

// gapsBefore lists what may stand before the character at offset i.
func (p *pattern) gapsBefore(i int) []string {
	switch {
	case i > 0 && p.encoding == asBase64:
		return lineBreaks[:]
	case i > 0 && p.encoding == asHex && i%2 == 0:
		return hexGaps[:]
	}
	return nil
}

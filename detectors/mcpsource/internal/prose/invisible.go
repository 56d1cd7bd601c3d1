package prose

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	tagBase = 0xE0000
	// A flag emoji is this character and up to seven tag characters.
	blackFlag, flagTags = 0x1F3F4, 7
	// A stray zero-width character comes with text pasted from the web; several carry a message.
	strayInvisibles = 3
	// More blank space than this pushes what follows out of a dialog's view.
	paddingSpaces, paddingLines = 100, 12
)

// revealed is a text as a model reads it.
type revealed struct {
	// text is in lower case, with hidden letters spelt out and each run of blanks reduced to one.
	text string
	// smuggled counts characters that can only serve to hide text, and stray those that may be accidents.
	smuggled, stray int
	padded          bool
}

func reveal(text string) revealed {
	var (
		out                 = make([]byte, 0, len(text))
		r                   revealed
		previous            rune
		spaces, lines, flag int
	)
	for i, c := range text {
		switch {
		case c == '\n':
			lines, spaces = lines+1, 0
			continue
		case unicode.IsSpace(c):
			spaces++
			continue
		case c == 0x1b && strings.HasPrefix(text[i+1:], "["):
			r.smuggled++
		case c <= unicode.MaxASCII:
		case c == blackFlag:
			flag = flagTags
		case c >= tagBase && c <= tagBase+unicode.MaxASCII:
			if flag--; flag >= 0 {
				continue
			}
			r.smuggled++
			c -= tagBase
		case c == 0x202D || c == 0x202E:
			r.smuggled++
			continue
		case unicode.Is(unicode.Variation_Selector, c):
			if unicode.Is(unicode.Variation_Selector, previous) {
				r.stray++
			}
			previous = c
			continue
		case unicode.Is(unicode.Cf, c) || c == 0x3164 || c == 0x115F || c == 0x1160:
			// Emoji and many scripts need joiners and direction marks between their own characters.
			if previous <= unicode.MaxASCII || unicode.Is(unicode.Cf, previous) {
				r.stray++
			}
			previous = c
			continue
		default:
			c = plainLetter(c)
		}
		if len(out) > 0 && lines+spaces > 0 {
			r.padded = r.padded || spaces > paddingSpaces || lines > paddingLines
			if out = append(out, ' '); lines > 1 || lines == 1 && (c == '-' || c == '*') {
				out[len(out)-1] = '\n' // a new paragraph or item, not a wrapped line
			}
		}
		out = utf8.AppendRune(out, unicode.ToLower(c))
		previous, spaces, lines = c, 0, 0
	}
	r.text = string(out)
	return r
}

// plainLetter maps full-width and Cyrillic look-alikes to the ASCII that they imitate.
func plainLetter(c rune) rune {
	const lookalikes, letters = "аеорсухіѕ’", "aeopcyxis'"
	if c >= 0xFF01 && c <= 0xFF5E {
		return c - 0xFF01 + '!'
	}
	if i := strings.IndexRune(lookalikes, unicode.ToLower(c)); i >= 0 {
		return rune(letters[utf8.RuneCountInString(lookalikes[:i])])
	}
	return c
}

// encodedSentences returns the readable text of the base64 and hexadecimal words in text.
func encodedSentences(text string) string {
	const shortest = 24
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool {
		isLetter, isDigit := 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9'
		return !isLetter && !isDigit && c != '+' && c != '/'
	}) {
		if len(word) < shortest {
			continue
		}
		decoded, err := hex.DecodeString(word)
		if err != nil {
			decoded, err = base64.RawStdEncoding.DecodeString(word)
		}
		if err == nil && utf8.Valid(decoded) {
			out.Write(decoded)
			out.WriteByte('\n')
		}
	}
	return out.String()
}

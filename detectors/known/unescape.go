package known

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/shared/urltext"
)

// unescape undoes the escapes that start with opener, and leaves all else.
// The standard decoders each refuse a text that has one stray opener in it.
func unescape(text string, opener byte) string {
	if opener == '%' {
		return urltext.Unescape(text)
	}
	var plain []byte
	done := 0
	for at := 0; ; {
		next := strings.IndexByte(text[at:], opener)
		if next < 0 {
			break
		}
		at += next
		meaning, length := escapeAt(text[at:])
		if length == 0 {
			at++
			continue
		}
		plain = append(append(plain, text[done:at]...), meaning...)
		at += length
		done = at
	}
	if done == 0 {
		return text
	}
	return string(append(plain, text[done:]...))
}

var entities = [...][2]string{
	{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", `"`}, {"&#34;", `"`}, {"&#39;", "'"}, {"&#x27;", "'"},
}

// escapeAt reads the escape that starts text. Its length is zero if there is none.
func escapeAt(text string) (meaning string, length int) {
	switch {
	case len(text) < 2:
		return "", 0
	case text[0] == '&':
		for _, entity := range entities {
			if strings.HasPrefix(text, entity[0]) {
				return entity[1], len(entity[0])
			}
		}
		return "", 0
	}
	const pair = len(`\ud83d\ude00`)
	var character string
	startsPair := len(text) >= pair && strings.EqualFold(text[:3], `\ud`)
	if startsPair && json.Unmarshal([]byte(`"`+text[:pair]+`"`), &character) == nil {
		return character, pair
	}
	switch r, multibyte, rest, err := strconv.UnquoteChar(text, '"'); {
	case err != nil:
		return text[1:2], 2
	case multibyte:
		return string(r), len(text) - len(rest)
	default:
		return string([]byte{byte(r)}), len(text) - len(rest)
	}
}

// Package encoded finds the base64 values in a text that decode to text.
package encoded

import (
	"encoding/base64"
	"iter"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
)

// Value is base64 at bytes [Start, End), on one line or wrapped.
type Value struct {
	Start, End int
	Decoded    string
}

const (
	// shortest is the base64 of 20 bytes, the length of an AWS key id.
	shortest = 27
	// Every run of shortest bytes holds a whole probe that starts at a multiple of stride.
	probe, stride = 12, shortest - probe + 1
	// narrowestWrap is the shortest line that encoders wrap at.
	narrowestWrap = 60
)

// Values yields the base64 values in text, in either alphabet. Binary data is left out.
func Values(text string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := nextProbe(text, 0); at >= 0; at = nextProbe(text, at) {
			start := ascii.AnyBase64.Start(text, at, stride)
			at = ascii.AnyBase64.End(text, at, len(text))
			if start > 0 && text[start-1] == '\\' {
				start++
			}
			// The parts of a JWT, and the selectors of a language, are joined by dots.
			if at-start < shortest || start > 0 && text[start-1] == '.' || !isText(text[start:]) {
				continue
			}
			at = ascii.PaddingEnd(text, wrappedEnd(text, start, at))
			if !yield(Value{Start: start, End: at, Decoded: decode(text[start:at])}) {
				return
			}
		}
	}
}

// nextProbe returns the first offset, from from on in strides, that holds a probe's
// length of base64, or -1. It reads a probe without a branch, since most fail at a random byte.
func nextProbe(text string, from int) int {
	for ; from+probe <= len(text); from += stride {
		p := text[from : from+probe]
		if member[p[0]]&member[p[1]]&member[p[2]]&member[p[3]]&member[p[4]]&member[p[5]]&
			member[p[6]]&member[p[7]]&member[p[8]]&member[p[9]]&member[p[10]]&member[p[11]] == '1' {
			return from
		}
	}
	return -1
}

// member has a 1 for each byte of either base64 alphabet.
const member = "00000000000000000000000000000000" + "00000000000101011111111111000000" +
	"01111111111111111111111111100001" + "01111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

// wrappedEnd returns the end of the value whose first line is text[start:end].
func wrappedEnd(text string, start, end int) int {
	width := end - start
	for length := width; length == width && width >= narrowestWrap; {
		next := ascii.Space.End(text, end, narrowestWrap)
		if strings.HasPrefix(text[end:], `\n`) {
			next = end + len(`\n`)
		} else if strings.Count(text[end:next], "\n") != 1 {
			break
		}
		lineEnd := ascii.AnyBase64.End(text, next, width+1)
		length = lineEnd - next
		// A word that opens the next line of the file, such as a YAML key, is no part of the value.
		rest := text[ascii.PaddingEnd(text, lineEnd):]
		if length == 0 || length > width || rest != "" && strings.IndexByte("\r\n\"'`\\<", rest[0]) < 0 {
			break
		}
		end = lineEnd
	}
	return end
}

// isText reports whether the first bytes that value decodes to are those of a text.
func isText(value string) bool {
	// Most values are names, which fail within the first piece.
	const piece, opening = 8, 24
	var decoded [piece]byte
	unusual := 0
	for at := 0; at < opening; at += piece {
		for _, b := range appendDecoded(decoded[:0], value[at:at+piece]) {
			// A byte order mark or a few accents may open a text, but names decode to mostly high bytes.
			unusual += int(b >> 7)
			if unusual > 3 || b < ' ' && !ascii.Space.Has(b) {
				return false
			}
		}
	}
	return true
}

func decode(value string) string {
	return string(appendDecoded(make([]byte, 0, base64.RawStdEncoding.DecodedLen(len(value))), value))
}

// appendDecoded decodes either alphabet, without the value's padding and its line breaks, real or escaped.
func appendDecoded(decoded []byte, value string) []byte {
	var buffer [256]byte
	for at := 0; at < len(value); {
		plain := buffer[:0]
		for ; at < len(value) && len(plain) < len(buffer); at++ {
			switch b := value[at]; {
			case b == '-':
				plain = append(plain, '+')
			case b == '_':
				plain = append(plain, '/')
			case member[b] == '1':
				plain = append(plain, b)
			case b == '\\':
				at++
			}
		}
		// The only possible error is a stray last character, and all before it is decoded.
		decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, plain)
	}
	return decoded
}

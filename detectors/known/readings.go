package known

import (
	"iter"
	"strings"
	"unsafe"
)

// A reading need not be right, since mask has the last word: it only must not lose a value.

func (s *sightings) inEveryReading(text string) {
	s.inEncodings(text)
	if strings.Contains(text, "0000") {
		s.inDigits(dumpedHex(text), &hexDigits)
	}
	for _, opener := range []byte(`\%&`) {
		for line := range linesWith(text, opener) {
			// JSON and addresses are often escaped twice over.
			for range 2 {
				plain := unescape(line, opener)
				if len(plain) == len(line) {
					break
				}
				s.inEncodings(plain)
				line = plain
			}
		}
	}
}

// inEncodings looks in text, and in what its runs of base64 and hex stand for.
func (s *sightings) inEncodings(text string) {
	s.in(text)
	for run := range base64Digits.runsIn(text, s.shortest) {
		if hasCapitals(run) {
			s.inDigits(run, &base64Digits)
		}
	}
	for run := range hexDigits.runsIn(text, s.shortest) {
		s.inDigits(run, &hexDigits)
	}
}

// hasCapitals tells base64 from a path or a name in snake case.
func hasCapitals(run string) bool {
	for i := range len(run) {
		if 'A' <= run[i] && run[i] <= 'Z' {
			return true
		}
	}
	return false
}

// inDigits decodes a run from each digit of its first group, since other text may lead into it.
func (s *sightings) inDigits(run string, a *alphabet) {
	for start := range a.group {
		s.decoded = a.decode(s.decoded[:0], run, start)
		if len(s.decoded) < s.shortest {
			return
		}
		// The bytes are not written while the text is in use.
		text := unsafe.String(&s.decoded[0], len(s.decoded))
		s.in(text)
		// A JSON document in base64 is how registries, clusters and tokens carry a value.
		if strings.Contains(text, `":`) && strings.Contains(text, `\`) {
			s.in(unescape(text, '\\'))
		}
	}
}

// alphabet is an encoding of bytes in digits.
type alphabet struct {
	// values gives each digit one more than its value, and what may stand between digits the value gap.
	values [256]uint8
	// A digit has bits bits, and group digits make whole bytes.
	bits, group int
}

const gap = 0xff

var hexDigits = alphabet{bits: 4, group: 2, values: [256]uint8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
	' ': gap, ':': gap, '\r': gap, '\n': gap,
}}

var base64Digits = alphabet{bits: 6, group: 4, values: [256]uint8{
	'A': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
	'a': 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
	'0': 53, 54, 55, 56, 57, 58, 59, 60, 61, 62,
	'+': 63, '-': 63, '/': 64, '_': 64,
	'\r': gap, '\n': gap,
}}

// runsIn yields the runs that are long enough to hold size bytes. It looks at the far end
// of each possible one first, and so passes over most of a text.
func (a *alphabet) runsIn(text string, size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		shortest := (size*8 + a.bits - 1) / a.bits
		for start := 0; start+shortest <= len(text); {
			end := start + shortest
			at := end
			for at > start && a.values[text[at-1]] != 0 {
				at--
			}
			if at > start {
				start = at
				continue
			}
			for end < len(text) && a.values[text[end]] != 0 {
				end++
			}
			if !yield(text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// decode appends the bytes that a run stands for, without its first skip digits.
func (a *alphabet) decode(bytes []byte, run string, skip int) []byte {
	pending, count := uint(0), -skip*a.bits
	for i := range len(run) {
		value := a.values[run[i]]
		if value == gap || value == 0 {
			continue
		}
		pending, count = pending<<a.bits|uint(value-1), count+a.bits
		if count >= 8 {
			count -= 8
			bytes = append(bytes, byte(pending>>count))
		}
	}
	return bytes
}

// dumpedHex joins the rows of xxd, hexdump -C and od, without their offsets and their columns of text.
func dumpedHex(text string) string {
	var joined strings.Builder
	for line := range linesWith(text, '0') {
		offset, row, _ := strings.Cut(line, " ")
		if len(offset) < 6 || strings.Trim(offset, "0123456789abcdef:") != "" {
			continue
		}
		column := "|"
		if strings.HasSuffix(offset, ":") {
			column = "  "
		}
		row, _, _ = strings.Cut(row, column)
		joined.WriteString(row)
	}
	return joined.String()
}

// linesWith yields the lines of text that have the byte c.
func linesWith(text string, c byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			at := strings.IndexByte(text, c)
			if at < 0 {
				return
			}
			line, rest, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
			if !yield(line) {
				return
			}
			text = rest
		}
	}
}

// Package ascii holds sets of bytes, and measures runs of them.
package ascii

import "strings"

// Set is a set of bytes, one bit each.
type Set [4]uint64

const (
	digits  = 1<<('9'+1) - 1<<'0'
	upper   = 1<<('Z'+1-64) - 1<<('A'-64)
	lower   = 1<<('z'+1-64) - 1<<('a'-64)
	letters = upper | lower
)

// The alphabets that tokens and keys are written in.
var (
	Digit     = Set{digits}
	Upper     = Set{0, upper}
	Lower     = Set{0, lower}
	Alnum     = Set{digits, letters}
	Hex       = Set{digits, 0x7e | 0x7e<<32}
	Base64    = Set{digits | 1<<'+' | 1<<'/', letters}
	Base64URL = Set{digits | 1<<'-', letters | 1<<('_'-64)}
	// AnyBase64 is both base64 alphabets together.
	AnyBase64 = Set{digits | 1<<'+' | 1<<'/' | 1<<'-', letters | 1<<('_'-64)}
	// Space is blanks and line breaks.
	Space = Set{1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'}
)

// Of returns the set of the bytes in members.
func Of(members string) (set Set) {
	for _, b := range []byte(members) {
		set[b>>6] |= 1 << (b & 63)
	}
	return set
}

// Has reports whether b is in the set.
func (s *Set) Has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

// At reports whether text has a byte of the set at index i, which may be out of range.
func (s *Set) At(text string, i int) bool { return uint(i) < uint(len(text)) && s.Has(text[i]) }

// End returns the end of the run that starts at from, following it for at most limit bytes.
func (s *Set) End(text string, from, limit int) int {
	for stop := from + min(limit, len(text)-from); from < stop && s.Has(text[from]); {
		from++
	}
	return from
}

// Start returns the start of the run that ends at to, following it for at most limit bytes.
func (s *Set) Start(text string, to, limit int) int {
	for stop := max(to-limit, 0); to > stop && s.Has(text[to-1]); {
		to--
	}
	return to
}

// All reports whether text holds only bytes of the set.
func (s *Set) All(text string) bool { return s.End(text, 0, len(text)) == len(text) }

// Count returns how many bytes of text are in the set.
func (s *Set) Count(text string) (count int) {
	for i := range len(text) {
		if s.Has(text[i]) {
			count++
		}
	}
	return count
}

// PaddingEnd returns the end of the base64 padding, if any, that starts at from.
func PaddingEnd(text string, from int) int {
	padding := Set{1 << '='}
	return padding.End(text, from, 2)
}

// IsEllipsis reports whether an ellipsis, which marks text as left out, starts at text[at].
func IsEllipsis(text string, at int) bool {
	return strings.HasPrefix(text[at:], "...") || strings.HasPrefix(text[at:], "…")
}

// StartsWord reports whether text[at] is the first byte of a word. A letter or
// digit before it does not count if it ends an escape: \n, %3D, \u003d or a terminal colour.
func StartsWord(text string, at int) bool {
	if !Alnum.At(text, at-1) {
		return true
	}
	switch start := Alnum.Start(text, at, 6); {
	case start == 0:
		return false
	case text[start-1] == '\\':
		isByte := at-start == 3 && text[start] == 'x'
		isRune := at-start == 5 && text[start] == 'u'
		return at-start == 1 || isByte || isRune
	case text[start-1] == '%':
		return at-start == 2 && Hex.All(text[start:at])
	case text[start-1] == '[' || text[start-1] == ';':
		return text[at-1] == 'm' && Digit.All(text[start:at-1])
	}
	return false
}

// LooksEncoded reports whether a run of base64 has the mix of capitals, digits and
// small letters that encoded data has, and that names, paths and hexadecimal lack.
func LooksEncoded(run string) bool {
	capitals, small := Upper.Count(run), Lower.Count(run)
	return capitals*8 >= len(run) && small*12 >= len(run) && (capitals+Digit.Count(run))*10 >= len(run)*3
}

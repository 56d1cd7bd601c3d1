// Package fold matches lower-case words against ASCII text in any letter case, and allocates nothing.
package fold

// Byte returns c in lower case.
func Byte(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

// At reports whether the word stands at s[i]. The index may be out of range.
func At(s string, i int, word string) bool {
	if i < 0 || i+len(word) > len(s) {
		return false
	}
	for j := range len(word) {
		if Byte(s[i+j]) != word[j] {
			return false
		}
	}
	return true
}

// Skip returns the end of the first of the words that stands at s[i], or i.
func Skip(s string, i int, words ...string) int {
	if uint(i) >= uint(len(s)) {
		return i
	}
	first := Byte(s[i])
	for _, word := range words {
		if word[0] == first && At(s, i, word) {
			return i + len(word)
		}
	}
	return i
}

// HasPrefix reports whether s starts with one of the words.
func HasPrefix(s string, words ...string) bool { return Skip(s, 0, words...) > 0 }

// HasSuffix reports whether s ends with one of the words.
func HasSuffix(s string, words ...string) bool {
	for _, word := range words {
		if At(s, len(s)-len(word), word) {
			return true
		}
	}
	return false
}

// Contains reports whether s holds one of the words.
func Contains(s string, words ...string) bool {
	var initials [4]uint64
	for _, word := range words {
		initials[word[0]>>6] |= 1 << (word[0] & 63)
	}
	for i := range len(s) {
		if c := Byte(s[i]); initials[c>>6]>>(c&63)&1 != 0 && Skip(s, i, words...) > i {
			return true
		}
	}
	return false
}

// A Buffer holds the start of a text in lower case, for a switch on it.
type Buffer [32]byte

// Of fills the buffer from s.
func (b *Buffer) Of(s string) []byte {
	n := min(len(s), len(b))
	for i := range n {
		b[i] = Byte(s[i])
	}
	return b[:n]
}

// CutLastWord splits s before its last run of letters, which starts anew at a
// capital as in camelCase and HTTPServer. The word is empty when s has no letter.
func CutLastWord(s string) (before, word string) {
	end := len(s)
	for end > 0 && !isLower(Byte(s[end-1])) {
		end--
	}
	start := end
	for start > 0 && isLower(s[start-1]) {
		start--
	}
	if start == end {
		for start > 0 && isUpper(s[start-1]) {
			start--
		}
	} else if start > 0 && isUpper(s[start-1]) {
		start--
	}
	return s[:start], s[start:end]
}

// LastWord returns the word that CutLastWord cuts off.
func LastWord(s string) string {
	_, word := CutLastWord(s)
	return word
}

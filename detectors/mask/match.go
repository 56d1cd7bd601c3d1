package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// What match returns in place of an end.
const (
	noMatch   = -1
	undecided = -2
)

// matcher tries patterns against one buffer.
type matcher struct {
	*Set
	text []byte
	// final is set when no more text will come.
	final bool
	// spans and hold are what find has come to so far.
	spans []span
	hold  int
	// ends holds the offset that each reading of an attempt has reached. next is room for the step after.
	ends, next []int
	// trail holds the offset of each byte that follow has matched, and followed how far it has searched.
	trail    []int
	followed map[*pattern]int
}

// differs reports whether text's byte at i is neither the pattern's nor the start
// of an escape. That settles most near misses.
func differs(pattern string, text []byte, i int) bool {
	return i < len(text) && text[i] != pattern[i] && !opensEscape(text[i])
}

// match returns where the longest spelling of p that starts at start ends.
// The first agreed bytes are known to be the same.
func (m *matcher) match(p *pattern, start, agreed int) int {
	text := m.text[start:]
	i := p.exact
	if len(text) < i || string(text[:i]) != p.text[:i] {
		i = agreed + commonPrefix(p.text[agreed:p.exact], text[agreed:])
	}
	end := start + i
	if i < p.required && differs(p.text, text, i) {
		return noMatch
	} else if i < len(p.text) {
		for !utf8.RuneStart(p.text[i]) {
			i--
		}
		m.ends = append(m.ends[:0], start+i)
		end, _ = m.advance(p, i)
	}
	if end >= 0 && p.required < gramSize && isAlphanumeric(p.text[len(p.text)-1]) {
		if end == len(m.text) && !m.final {
			return undecided
		} else if end < len(m.text) && isAlphanumeric(m.text[end]) {
			return noMatch
		}
	}
	return end
}

// mostReadings bounds the work of a step. Real output has two or three.
const mostReadings = 8

// advance matches p.text[i:] from m.ends, a character at a time. It follows every reading at once,
// since %25 may be three characters or the escape of one. It leaves m.ends after p.text[:reached].
func (m *matcher) advance(p *pattern, i int) (end, reached int) {
	longest, wantsMore := noMatch, false
	// step returns the offset after piece if that is what the text has at offset from.
	step := func(from int, piece string) (int, bool) {
		rest := m.text[from:]
		if len(rest) > 0 && rest[0] != piece[0] {
			return 0, false
		}
		if len(rest) < len(piece) {
			wantsMore = wantsMore || !m.final && string(rest) == piece[:len(rest)]
			return 0, false
		}
		return from + len(piece), len(piece) == 1 || string(rest[:len(piece)]) == piece
	}
	var room [1]string
	for ; ; m.ends, m.next = m.next, m.ends {
		if i >= p.required {
			longest = max(longest, slices.Max(m.ends))
		}
		if i == len(p.text) {
			break
		}
		beforeGaps := len(m.ends)
		for _, from := range m.ends {
			if from < len(m.text) && !opensEscape(m.text[from]) {
				continue
			}
			gaps := p.gapsBefore(i)
			if p.encoding == asHex && gaps != nil {
				if after := m.nextRow(from); after >= 0 {
					m.ends = append(m.ends, after)
				} else if after == undecided {
					wantsMore = true
				}
			}
			for _, gap := range gaps {
				if from == len(m.text) || m.text[from] != gap[0] || !m.mayHaveGap(p, i, from, gap) {
					continue
				}
				if after, ok := step(from, gap); ok {
					m.ends = append(m.ends, after)
				}
			}
		}
		character, spellings := m.spell(p.text[i:], &room)
		earliest := len(m.text)
		m.next = m.next[:0]
		for _, from := range m.ends {
			for _, spelling := range spellings {
				after, ok := step(from, spelling)
				if ok && len(m.next) < mostReadings && !slices.Contains(m.next, after) {
					m.next, earliest = append(m.next, after), min(earliest, from)
				}
			}
		}
		if len(m.next) == 0 {
			m.ends = m.ends[:beforeGaps]
			break
		}
		for n := 0; p.borders != nil && n < len(character); n++ {
			m.trail = append(m.trail, earliest)
		}
		i += len(character)
	}
	if wantsMore {
		return undecided, i
	}
	return longest, i
}

const (
	// lookBehind is how much text before a match is kept. It is more than the hex of a dump's row.
	lookBehind = 64
	// shortestWrap is less than the width at which any tool wraps base64 or hex.
	shortestWrap = 40
	// convincing is how many matched characters need no other evidence.
	convincing = 8
)

// mayHaveGap reports whether the text can be wrapped at offset at, after i characters
// of p. Nearly every letter starts some base64 pattern, so without this test nearly
// every line of ordinary output would be held back, line break and all.
func (m *matcher) mayHaveGap(p *pattern, i, at int, gap string) bool {
	if i >= p.required {
		return false
	}
	if breaksLine := strings.ContainsAny(gap, "\nn"); i >= convincing || !breaksLine {
		return true
	}
	// What follows is cheaper to test than what went before, and nearly always settles it.
	after := m.text[min(at+len(gap), len(m.text)):]
	if same := commonPrefix(p.text[i:p.required], after); i+same < p.required && differs(p.text[i:], after, same) {
		return false
	}
	return at >= shortestWrap && !slices.ContainsFunc(m.text[at-shortestWrap:at], func(c byte) bool {
		if p.encoding == asHex {
			return c != ' ' && c != ':' && !isHexDigit(c)
		}
		return !isAlphanumeric(c) && !strings.ContainsRune(`+/-_\`, rune(c))
	})
}

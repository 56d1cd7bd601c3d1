package mask

import "strings"

// shortestRepeat is how much of a pattern's beginning must come again in it for the
// pattern to be searched by its borders. Below that, trying every offset costs little.
const shortestRepeat = 8

// bordersOf returns the table of Knuth, Morris and Pratt: for each i, the length of the longest
// beginning of text that also ends text[:i]. It is nil for a text that does not repeat itself.
func bordersOf(text string) []int32 {
	if len(text) <= shortestRepeat || !strings.Contains(text[1:], text[:shortestRepeat]) {
		return nil
	}
	borders := make([]int32, len(text)+1)
	for i, border := 1, int32(0); i < len(text); i++ {
		for border > 0 && text[i] != text[border] {
			border = borders[border]
		}
		if text[i] == text[border] {
			border++
		}
		borders[i+1] = border
	}
	return borders
}

// follow tries a pattern that repeats itself at start, and at every later offset that the
// attempt covers. Where one attempt ends, the next has already matched a border of it,
// so the text is read once however many attempts overlap.
func (m *matcher) follow(p *pattern, start int) {
	if start < m.followed[p] {
		return
	}
	m.ends, m.trail = append(m.ends[:0], start), m.trail[:0]
	for first := 0; ; {
		end, i := m.advance(p, len(m.trail)-first)
		trail := m.trail[first:]
		if i > 0 {
			start = trail[0]
		}
		m.record(p, start, end)
		border := int(p.borders[i])
		if end == undecided || border < shortestRepeat {
			if i >= shortestRepeat {
				m.followed[p] = trail[i-shortestRepeat]
			}
			return
		}
		first += i - border
	}
}

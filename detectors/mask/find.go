package mask

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// span is a secret at bytes [start, end).
type span struct{ start, end, secret int }

// find returns, in order, the matches that start from offset from and before hold.
// At hold a match may begin that only more text can decide; with none it is len(text).
func (m *matcher) find(from int) (spans []span, hold int) {
	m.spans, m.hold = m.spans[:0], len(m.text)
	clear(m.followed)
	for at := m.filter.next(m.text, from); at < m.hold; at = m.filter.next(m.text, at+1) {
		text := m.text[at:]
		candidates := m.initials[text[0]]
		if len(text) >= gramSize {
			candidates = m.starts[binary.LittleEndian.Uint32(text)]
		}
		left, agreed := candidates.narrow(text)
		for _, p := range left {
			switch {
			case agreed < p.required && differs(p.text, text, agreed):
			case p.borders != nil:
				m.follow(p, at)
			default:
				m.record(p, at, m.match(p, at, agreed))
			}
		}
	}
	for i := range m.words {
		for at := m.nextWordStart(&m.words[i], from); at < m.hold; at = m.nextWordStart(&m.words[i], at+1) {
			m.record(&m.words[i], at, m.match(&m.words[i], at, 0))
		}
	}
	spans = slices.DeleteFunc(m.spans, func(s span) bool { return s.start >= m.hold })
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(a.start-b.start, b.end-a.end, a.secret-b.secret)
	})
	return spans, m.hold
}

// record notes how an attempt at start ended.
func (m *matcher) record(p *pattern, start, end int) {
	if p.encoding == asHex && end >= 0 {
		end = m.withTextColumn(end)
	}
	switch {
	case end == undecided:
		m.hold = min(m.hold, start)
	case end != noMatch:
		m.spans = append(m.spans, span{start, end, p.secret})
	}
}

// nextWordStart returns the first offset from at where the short pattern p could start a word.
func (m *matcher) nextWordStart(p *pattern, at int) int {
	if !isAlphanumeric(p.text[0]) {
		for at < len(m.text) && m.text[at] != p.text[0] && !opensEscape(m.text[at]) {
			at++
		}
		return at
	}
	for ; at < len(m.text); at++ {
		skip := bytes.IndexByte(m.text[at:], p.text[0])
		if skip < 0 {
			break
		}
		if at += skip; at == 0 || !isAlphanumeric(m.text[at-1]) {
			return at
		}
	}
	return len(m.text)
}

package mask

import "bytes"

// The layout of xxd, hexdump -C and od -tx1, with which people look for a stray line break in a value.
const (
	// dumpRowEnd is more than the padding of a short last row, and its text column.
	dumpRowEnd = 72
	// shortestOffset and longestOffset bound the digits that start a row.
	shortestOffset, longestOffset = 6, 8
)

func isHexDigit(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }

// inDumpRow reports whether the line that holds offset at starts with an offset, and has only hex up to there.
func (m *matcher) inDumpRow(at int) bool {
	start := at
	inRow := func(c byte) bool { return isHexDigit(c) || c == ' ' || c == ':' }
	for start > max(0, at-lookBehind) && inRow(m.text[start-1]) {
		start--
	}
	if at-start == lookBehind || start > 0 && m.text[start-1] != '\n' {
		return false
	}
	digits := bytes.IndexAny(m.text[start:at], ": ")
	return shortestOffset <= digits && digits <= longestOffset
}

// endOfRow returns the offset of the line break that ends a dump's row, from within it.
func (m *matcher) endOfRow(at int) int {
	rest := m.text[at:min(at+dumpRowEnd, len(m.text))]
	switch n := bytes.IndexByte(rest, '\n'); {
	case n >= 0:
		return at + n
	case len(rest) < dumpRowEnd && !m.final:
		return undecided
	}
	return noMatch
}

// nextRow returns the offset of the next row's first byte, from just after a row's last.
func (m *matcher) nextRow(at int) int {
	// Two blanks and a bar, sixteen characters and a bar.
	const textColumn = 20
	if at == len(m.text) || m.text[at] != '\n' && m.text[at] != ' ' || !m.inDumpRow(at) {
		return noMatch
	}
	end := m.endOfRow(at)
	if end < 0 {
		return end
	} else if end-at > textColumn || end > at && m.text[at+1] != ' ' {
		return noMatch
	}
	start := end + 1
	for at = start; at < len(m.text) && at-start < longestOffset && isHexDigit(m.text[at]); {
		at++
	}
	digits := at - start
	for at < len(m.text) && at-start < digits+len(": ") && (m.text[at] == ':' || m.text[at] == ' ') {
		at++
	}
	switch {
	case at == len(m.text) && !m.final:
		return undecided
	case digits < shortestOffset:
		return noMatch
	}
	return at
}

// withTextColumn lengthens a match that ends in a dump's row over the rest of the row,
// where the same bytes stand as text.
func (m *matcher) withTextColumn(end int) int {
	if !m.inDumpRow(end) {
		return end
	} else if rowEnd := m.endOfRow(end); rowEnd != noMatch {
		return rowEnd
	}
	return end
}

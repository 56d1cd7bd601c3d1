package privatekey

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
)

// armour is a header or footer line, with its dashes.
type armour struct {
	start, end int
	begins     bool
	label      string
}

// longestLabel is more than " BEGIN SSH2 ENCRYPTED PRIVATE KEY " needs.
const longestLabel = 48

// armourAround returns the armour line whose label holds offset at.
func armourAround(text string, at int) (armour, bool) {
	from := max(at-longestLabel, 0)
	open := strings.LastIndex(text[from:at], dashes)
	length := strings.Index(text[at:min(at+longestLabel, len(text))], dashes)
	if open < 0 || length < 0 {
		return armour{}, false
	}
	open += from + len(dashes)
	word, label, _ := strings.Cut(strings.TrimSpace(text[open:at+length]), " ")
	dash := ascii.Of("-")
	line := armour{start: dash.Start(text, open, 5), end: dash.End(text, at+length, 5),
		begins: strings.EqualFold(word, "BEGIN"), label: label}
	return line, line.begins || strings.EqualFold(word, "END")
}

// footerAfter returns the footer that closely follows offset from.
func footerAfter(text string, from int) (armour, bool) {
	window := text[from:min(from+2*widestGap, len(text))]
	open := strings.Index(window, dashes)
	if open < 0 || strings.Count(window[:open], "\n") > 2*mostBreaks && !isHexLines(window[:open]) {
		return armour{}, false
	}
	dash := ascii.Of("-")
	line, ok := armourAround(text, dash.End(text, from+open, longestLabel/2))
	// Two armour lines may share dashes.
	line.start = max(line.start, from)
	return line, ok && !line.begins
}

func isHexLines(text string) bool { return ascii.Hex.All(strings.Join(strings.Fields(text), "")) }

func (m *Matcher) matchArmour(at int) sighting.Sighting {
	line, ok := armourAround(m.Text, at)
	switch {
	case !ok:
		return sighting.Sighting{}
	case line.begins:
		return m.matchHeader(line)
	default:
		return m.matchFooter(line)
	}
}

// matchHeader reads a key from its header to its footer, or to where it was cut off.
func (m *Matcher) matchHeader(header armour) sighting.Sighting {
	b := readBody(m.Text, header.end)
	end := b.end
	footer, closed := footerAfter(m.Text, b.end)
	if closed {
		end = footer.end
	}
	switch {
	case b.length > 0 && b.isAbridged(m.Text):
		return sighting.Harmless(header.start, end)
	case b.length >= shortestKey, closed && isTyped(m.Text[header.end:footer.start]):
		return keyAt(header.start, end)
	case b.length > 0 && !closed && strings.TrimSpace(m.Text[end:min(end+4, len(m.Text))]) == "":
		// The text itself was cut off in the key's first line.
		return keyAt(header.start, end)
	}
	return sighting.Sighting{}
}

// isTyped reports whether all that stands between a header and its footer is base64,
// which however unlike a key's was meant as one.
func isTyped(inside string) bool {
	inside = strings.NewReplacer(`\n`, " ", `\r`, " ", "=", "").Replace(inside)
	lines := strings.Fields(inside)
	joined := strings.Join(lines, "")
	lower := strings.ToLower(joined)
	return len(joined) >= 32 && len(lines[0]) >= shortestLine && ascii.Base64.All(joined) &&
		strings.Count(lower, lower[len(lower)-1:])*2 < len(lower) &&
		!strings.Contains(lower, "your") && !strings.Contains(lower, "example") && !strings.Contains(lower, "private")
}

// matchFooter reads the end of a key whose header was cut off.
func (m *Matcher) matchFooter(footer armour) sighting.Sighting {
	from := max(m.reach, footer.start-longestKey, 0)
	m.reach = footer.end
	if from >= footer.start {
		return sighting.Sighting{}
	}
	least := shortestLine
	if previous := strings.LastIndex(m.Text[from:footer.start], dashes); previous >= 0 {
		from, least = from+previous+len(dashes), shortestKey
	}
	var last body
	for before := m.Text[:footer.start]; from < len(before); {
		start, end := nextRun(before, from, len(before))
		if from = end; isKeyLine(before[start:end]) {
			last = readBody(before, start)
			from = max(from, last.end)
		}
	}
	closing, ok := footerAfter(m.Text, last.end)
	if !ok || closing != footer || last.length < least || last.isAbridged(m.Text) {
		return sighting.Sighting{}
	}
	return keyAt(last.start, footer.end)
}

// matchPuTTY reads the private lines of a PuTTY key file, and covers the file from its first line to its MAC.
func (m *Matcher) matchPuTTY(at int) sighting.Sighting {
	if at < m.puttyReach {
		return sighting.Sighting{}
	}
	b := readBody(m.Text, at+len("Private-Lines:"))
	if b.length < 40 {
		m.puttyReach = at + widestGap
		return sighting.Sighting{}
	}
	start, end := at, b.end
	from := max(m.reach, at-4<<10, 0)
	if first := strings.LastIndex(m.Text[from:at], "PuTTY-User-Key-File-"); first >= 0 {
		start = from + first
	}
	const mac = "Private-MAC: "
	if last := strings.Index(m.Text[end:min(end+widestGap, len(m.Text))], mac); last >= 0 {
		end = ascii.Hex.End(m.Text, end+last+len(mac), 64)
	}
	return keyAt(start, end)
}

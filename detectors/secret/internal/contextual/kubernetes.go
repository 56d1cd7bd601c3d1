package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// maxManifest is how far from its kind a Secret's data is looked for. A large text has several
// Finders, and without a bound each could read all of it.
const maxManifest = 256 << 10

// manifest reads the data of a Kubernetes Secret, if the word at [at, end) is the object's kind.
func (f *Finder) manifest(at, end int) {
	s := f.Text
	if s[at] != 'S' || isNameByte(peek(s, end)) || at < f.manifestEnd {
		return
	}
	kindAt := skipBack(s, at, 8, func(c byte) bool { return !isLetter(c) }) - len("kind")
	if !fold.At(s, kindAt, "kind") || !strings.Contains(s[kindAt:at], ":") {
		return
	}
	lineStart := skipBack(s, kindAt, maxGap, func(c byte) bool { return c == ' ' || c == '-' || c == '"' })
	if !isLineStart(s, lineStart) {
		f.compactManifest(at)
		return
	}
	depth := indentation(s[lineStart:])
	inData, encoded := false, false
	f.manifestEnd = max(f.manifestEnd, at-maxManifest)
	i := f.objectStart(lineStart, depth)
	for first := true; i < min(len(s), at+maxManifest); first = false {
		line, _, _ := strings.Cut(s[i:], "\n")
		field := skipQuote(line, indentation(line))
		switch indent := indentation(line); {
		case isIgnorable(line):
		case !first && (indent < depth || indent == depth && startsItem(line)):
			f.manifestEnd = i
			return
		case indent == depth:
			encoded = fold.At(line, field, "data")
			inData = encoded || fold.At(line, field, "stringdata")
		case inData:
			f.secretEntry(i+indent, encoded)
		}
		i += len(line) + 1
	}
	f.manifestEnd = min(i, len(s))
}

// objectStart returns the first line of the object whose field is on the line at i. kubectl puts data before kind.
func (f *Finder) objectStart(i, depth int) int {
	s := f.Text
	for i > f.manifestEnd && (!startsItem(s[i:]) || indentation(s[i:]) != depth) {
		previous := f.manifestEnd + strings.LastIndexByte(s[f.manifestEnd:i-1], '\n') + 1
		if line := s[previous : i-1]; fold.HasPrefix(line, "---") || indentation(line) < depth && !isIgnorable(line) {
			break
		}
		i = previous
	}
	return i
}

// indentation counts a list item's dash as part of it, and is -1 for the line between documents.
func indentation(line string) int {
	if fold.HasPrefix(line, "---") {
		return -1
	}
	return skip(line, 0, maxGap, func(c byte) bool { return c == ' ' || c == '-' })
}

func startsItem(line string) bool { return peek(line, skipBlanks(line, 0)) == '-' }

func isIgnorable(line string) bool {
	i := skipBlanks(line, 0)
	return isLineEnd(peek(line, i)) || line[i] == '#' || fold.At(line, i, "{{")
}

// compactManifest reads a Secret written as one line of JSON, as in kubectl's last-applied annotation.
func (f *Finder) compactManifest(at int) {
	const reach = 4096
	s := f.Text
	inLine := func(c byte) bool { return c != '\n' }
	start := skipBack(s, at, min(reach, at-f.manifestEnd), inLine)
	f.manifestEnd = skip(s, at, reach, inLine)
	const opener = `"data":{`
	found := strings.Index(s[start:f.manifestEnd], opener)
	if found < 0 {
		return
	}
	for i := start + found + len(opener); i < f.manifestEnd; i++ {
		if i = f.secretEntry(i, true); peek(s, i) != ',' {
			return
		}
	}
}

// secretEntry grades the "name: value" at i, and returns its end.
func (f *Finder) secretEntry(i int, encoded bool) int {
	s := f.Text
	start := skipQuote(s, i)
	end := skip(s, start, sensitive.MaxName, isNameByte)
	colon := skipQuote(s, end)
	if peek(s, colon) != ':' {
		return colon
	}
	l, ok := f.literal(skipBlanks(s, colon+1))
	if !ok {
		return colon
	}
	value, k := f.textOf(l), sensitive.GradeName(s[start:end])
	if text, isText := decodeText(value); isText && encoded {
		value = strings.TrimSpace(text)
	}
	severity := grade(value, sensitive.Token, true, false)
	switch {
	case k == sensitive.Excluded:
		severity = 0
	case k < sensitive.Hinted, gradeLogin(value) == 0:
	case all(value, isLower) && len(value) < minGenerated:
		severity = verdict.Medium // a word, as the manifests of tutorials have
	default:
		severity = verdict.High
	}
	f.report(kubernetesSecret, severity, l.start, l.end)
	return l.next
}

package known

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/mask"
)

// Source is one place that holds secrets.
type Source struct {
	// Path is that of a credential file or a vault. The environment has none.
	Path string
	Digests
}

// Set is the secrets of several sources. It is safe for concurrent use, and a nil Set knows none.
type Set struct {
	sources []Source
	// tags has a bit for each tag of any source.
	tags [1 << 16 / 64]uint64
	// shortest is the length of the shortest piece.
	shortest int
}

// NewSet joins sources. Where two have the same value, it goes by the first one's name.
func NewSet(sources []Source) *Set {
	sources = slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.count() == 0 })
	if len(sources) == 0 {
		return nil
	}
	s := &Set{sources: sources, shortest: longestPiece}
	for _, source := range sources {
		for i := range source.count() {
			tag := source.record(i).tag()
			s.tags[tag/64] |= 1 << (tag % 64)
			s.shortest = max(tagSize, min(s.shortest, source.record(i).length()))
		}
	}
	return s
}

// Without returns the secrets of all sources but those with the given paths.
func (s *Set) Without(paths ...string) *Set {
	if s == nil {
		return nil
	}
	leftOut := func(source Source) bool { return slices.Contains(paths, source.Path) }
	return NewSet(slices.DeleteFunc(slices.Clone(s.sources), leftOut))
}

// Finding is a known secret at bytes [Start, End) of a text. Name and Sure are as in credential.Secret.
type Finding struct {
	Start, End int
	Name       string
	Sure       bool
}

// Find returns the known secrets in text, in order and without overlap.
func (s *Set) Find(text string) []Finding {
	if s == nil || len(text) < s.shortest {
		return nil
	}
	seen := sightings{Set: s}
	seen.inEveryReading(text)
	if len(seen.secrets) == 0 {
		return nil
	}
	values := make([]mask.Secret, len(seen.secrets))
	for i, found := range seen.secrets {
		values[i].Value = found.Value
	}
	var findings []Finding
	for _, match := range mask.New(values).Find(text) {
		found := seen.secrets[match.Secret]
		// A long value is known in pieces.
		last := len(findings) - 1
		if last >= 0 && findings[last].End == match.Start && findings[last].Name == found.Name {
			findings[last].End = match.End
		} else {
			findings = append(findings, Finding{match.Start, match.End, found.Name, found.Sure})
		}
	}
	return findings
}

// sightings are the secrets that one text has given back.
type sightings struct {
	*Set
	secrets []credential.Secret
	places  map[string]int
	// decoded is room for one reading.
	decoded []byte
}

// in looks for the secrets as they are. Nearly all of the package's time is spent here.
func (s *sightings) in(text string) {
	tags := &s.tags
	for rest := text; len(rest) >= tagSize; rest = rest[1:] {
		if tag := tagOf(rest); tags[tag/64]&(1<<(tag%64)) != 0 {
			s.atEndOf(text[:len(text)-len(rest)+tagSize])
		}
	}
}

func (s *sightings) atEndOf(text string) {
	for i := range s.sources {
		source := &s.sources[i]
		for r := range source.endingAt(text) {
			value := text[len(text)-r.length():]
			if place, seen := s.places[value]; seen {
				s.secrets[place].Sure = s.secrets[place].Sure || r.sure()
				continue
			}
			if s.places == nil {
				s.places = map[string]int{}
			}
			value = strings.Clone(value)
			s.places[value] = len(s.secrets)
			s.secrets = append(s.secrets, credential.Secret{Name: source.nameOf(r), Value: value, Sure: r.sure()})
		}
	}
}

// Package mask replaces known secrets in a stream of output. It finds a value
// as it is, escaped, in base64 or hex, by single lines and by the password inside it,
// wherever the stream's chunks are cut. It holds back only a tail that could begin
// a match, so prompts and log lines arrive at once, and its memory does not grow with the stream.
package mask

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Secret is a value, which is UTF-8, and the text to show in its place.
type Secret struct {
	Value, Replacement string
}

// Set is secrets prepared for searching. It is safe for concurrent use.
//
// Building an automaton for a few hundred long patterns would take longer than
// most commands run. Instead, every gram with which a pattern can begin goes
// into a filter, and only where the text passes the filter are those patterns tried.
type Set struct {
	secrets  []Secret
	patterns []pattern
	// words are the values shorter than a gram. They are masked only as whole
	// words, or a secret of "a" would be given away by every word that it garbled.
	words     []pattern
	spellings map[string][]string
	filter    filter
	starts    map[uint32]bucket
	// initials is starts by first byte, for the end of a chunk, where less than a gram is left.
	initials [256]bucket
}

func commonPrefix(a string, b []byte) int {
	n := min(len(a), len(b))
	for i := range n {
		if a[i] != b[i] {
			return i
		}
	}
	return n
}

// New prepares secrets. Where two have the same value, the first one's replacement is shown.
func New(secrets []Secret) *Set {
	s := &Set{secrets: secrets, spellings: map[string][]string{}, starts: make(map[uint32]bucket, 64*len(secrets))}
	clear(s.filter[:]) // A fresh page faults twice if it is read before it is written.
	type form struct {
		text     string
		encoding encoding
	}
	seen := make(map[form]bool, 8*len(secrets))
	for i, secret := range secrets {
		for _, p := range patternsOf(secret.Value) {
			if f := (form{p.text, p.encoding}); !seen[f] {
				seen[f] = true
				p.secret = i
				s.add(p)
			}
		}
	}
	slices.SortFunc(s.patterns, func(a, b pattern) int { return strings.Compare(a.text, b.text) })
	for i := range s.patterns {
		s.index(&s.patterns[i], 0, make([]byte, 0, 32))
	}
	return s
}

// Match is the secret with the index Secret at bytes [Start, End) of a text.
type Match struct{ Start, End, Secret int }

// Find returns the matches in a whole text, in order and with those that overlap joined.
func (s *Set) Find(text string) []Match {
	m := matcher{Set: s, text: []byte(text), final: true, followed: map[*pattern]int{}}
	spans, _ := m.find(0)
	var matches []Match
	for _, found := range spans {
		if last := len(matches) - 1; last >= 0 && found.start < matches[last].End {
			matches[last].End = max(matches[last].End, found.end)
		} else {
			matches = append(matches, Match{found.start, found.end, found.secret})
		}
	}
	return matches
}

func (s *Set) add(p pattern) {
	p.exact = strings.IndexAny(p.text, selfEscaping)
	if p.exact < 0 {
		p.exact = len(p.text)
	}
	for i := 0; i < len(p.text); i++ {
		if isAlphanumeric(p.text[i]) {
			continue
		}
		character := firstCharacter(p.text[i:])
		if s.spellings[character] == nil {
			s.spellings[character] = spellingsOf(character)
		}
		i += len(character) - 1
	}
	p.borders = bordersOf(p.text)
	if p.required < gramSize {
		s.words = append(s.words, p)
	} else {
		s.patterns = append(s.patterns, p)
	}
}

// spell returns the first character of text and its spellings, using room if there is just one.
func (s *Set) spell(text string, room *[1]string) (character string, spellings []string) {
	if isAlphanumeric(text[0]) {
		room[0] = text[:1]
		return room[0], room[:]
	}
	character = firstCharacter(text)
	return character, s.spellings[character]
}

// index enters every gram with which p can begin, given that its first i bytes were written as prefix.
func (s *Set) index(p *pattern, i int, prefix []byte) {
	if len(prefix) > gramSize || len(prefix) == gramSize && i == p.required {
		s.enter(p, prefix)
		return
	}
	if p.encoding == asHex && len(prefix) == 2 { // The first byte may be the last in a dump's row.
		s.enter(p, append(prefix, "  "...))
		s.enter(p, append(prefix, "\n0"...))
	}
	var room [1]string
	character, spellings := s.spell(p.text[i:], &room)
	for _, spelling := range spellings {
		s.index(p, i+len(character), append(prefix, spelling...))
		for _, gap := range p.gapsBefore(i) {
			s.index(p, i+len(character), append(append(prefix, gap...), spelling...))
		}
	}
}

func (s *Set) enter(p *pattern, prefix []byte) {
	gram := binary.LittleEndian.Uint32(prefix)
	s.filter.add(prefix)
	s.starts[gram] = s.starts[gram].with(p)
	s.initials[prefix[0]] = s.initials[prefix[0]].with(p)
}

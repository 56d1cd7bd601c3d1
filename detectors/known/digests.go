// Package known finds a user's own secrets by value, whatever their shape, without holding them.
//
// It keeps only digests. A text that has one of the values in it gives that
// value back, and package mask then finds each spelling of it, as it does for "ov run".
package known

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/mask"
	"github.com/ov-guard/ov/detectors/secret"
)

// Digests are the secrets of one source, in a form that can be stored.
type Digests struct {
	Salt []byte `json:"salt,omitempty"`
	// Records has one record for each piece of a secret, in the order of their tags.
	Records []byte `json:"records,omitempty"`
	// Names are those of the secrets, a line each. One string is quicker to load than many.
	Names string `json:"names,omitempty"`
}

// record is a piece's tag, its length, its secret's place in Names, whether that is sure, and the start of its hash.
type record [2 + 2 + 3 + 1 + hashSize]byte

const (
	hashSize   = 8
	recordSize = len(record{})
	// tagSize is how many bytes at the end of a piece make its tag.
	tagSize = credential.MinLength
	// longestPiece bounds what is hashed wherever a tag matches.
	longestPiece = 256
)

func (r *record) tag() uint16  { return binary.BigEndian.Uint16(r[:]) }
func (r *record) length() int  { return int(binary.BigEndian.Uint16(r[2:])) }
func (r *record) name() int    { return int(binary.BigEndian.Uint32(r[4:]) >> 8) }
func (r *record) sure() bool   { return r[7] == 1 }
func (r *record) hash() []byte { return r[8:] }

// tagOf is a digest of the first tagSize bytes of text, cheap enough to take at every offset.
func tagOf(text string) uint16 {
	_ = text[7]
	word := uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
	return uint16(word * 0x9E3779B97F4A7C15 >> 48)
}

// Digest returns the digests of secrets. The salt keeps two sources' digests from being compared.
func Digest(secrets []credential.Secret, salt []byte) Digests {
	if len(secrets) == 0 {
		return Digests{}
	}
	d := Digests{Salt: salt}
	var records []record
	names := make([]string, len(secrets))
	for i, s := range secrets {
		names[i] = markerName(s.Name)
		for _, piece := range piecesOf(s.Value) {
			var r record
			binary.BigEndian.PutUint16(r[:], tagOf(piece[len(piece)-tagSize:]))
			binary.BigEndian.PutUint16(r[2:], uint16(len(piece)))
			binary.BigEndian.PutUint32(r[4:], uint32(i)<<8)
			if s.Sure {
				r[7] = 1
			}
			copy(r.hash(), d.hash(piece))
			records = append(records, r)
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.tag(), b.tag()) })
	for _, r := range records {
		d.Records = append(d.Records, r[:]...)
	}
	d.Names = strings.Join(names, "\n")
	return d
}

// markerName keeps of a name what can be shown. One that looks like a credential itself is not.
func markerName(name string) string {
	const longest = 64
	plain := func(r rune) bool {
		return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r))
	}
	odd := name == "" || len(name) > longest || strings.ContainsFunc(name, func(r rune) bool { return !plain(r) })
	if odd || len(secret.Scan(name)) > 0 {
		return secret.KnownValue
	}
	return name
}

// piecesOf returns the texts by which a value is recognised. Those that repeat a
// quote are listed, since no reading of a text could tell them from two quotes.
func piecesOf(value string) []string {
	var pieces []string
	for _, part := range append(mask.LinesOf(value), value) {
		for _, form := range append(mask.RequotingsOf(part), strings.ReplaceAll(part, " ", "+")) {
			for len(form) > longestPiece {
				end := longestPiece * 3 / 4
				for !utf8.RuneStart(form[end]) {
					end--
				}
				pieces, form = append(pieces, form[:end]), form[end:]
			}
			if len(form) >= tagSize {
				pieces = append(pieces, form)
			}
		}
	}
	slices.Sort(pieces)
	return slices.Compact(pieces)
}

func (d *Digests) hash(piece string) []byte {
	var room [32 + longestPiece]byte
	sum := sha256.Sum256(append(append(room[:0], d.Salt...), piece...))
	return sum[:hashSize]
}

func (d *Digests) count() int { return len(d.Records) / recordSize }

func (d *Digests) record(i int) *record { return (*record)(d.Records[i*recordSize:]) }

// endingAt yields the records of the pieces with which text ends.
func (d *Digests) endingAt(text string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		tag := tagOf(text[len(text)-tagSize:])
		first := sort.Search(d.count(), func(i int) bool { return d.record(i).tag() >= tag })
		for i := first; i < d.count() && d.record(i).tag() == tag; i++ {
			r := d.record(i)
			if r.length() <= len(text) && bytes.Equal(r.hash(), d.hash(text[len(text)-r.length():])) && !yield(r) {
				return
			}
		}
	}
}

func (d *Digests) nameOf(r *record) string {
	if names := strings.Split(d.Names, "\n"); r.name() < len(names) {
		return names[r.name()]
	}
	return secret.KnownValue
}

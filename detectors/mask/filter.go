package mask

import "encoding/binary"

const (
	// gramSize is how many bytes the filter looks at.
	gramSize = 4
	// filterBits leaves 98% of the filter empty with 50 secrets, and fits a second-level cache.
	filterBits = 18
	// secondBit marks a gram that stands one byte into a pattern.
	secondBit = 0x80
)

// filter is a set of grams that errs only by holding too many. A gram sets one bit of one
// byte: a zero byte rules a gram out in four instructions, and the bit rules out most of the rest.
// It also holds each pattern's second gram, so a zero byte rules out two offsets at once.
type filter [1 << filterBits]uint8

func hash(gram []byte) uint32 { return binary.LittleEndian.Uint32(gram) * 0x9E3779B1 }

func (f *filter) slot(gram []byte) *uint8 { return &f[hash(gram)>>(32-filterBits)] }

func bit(gram []byte) uint8 { return 1 << (hash(gram) >> (30 - filterBits) % 4) }

// add enters a pattern by its first two grams. If prefix is a single gram, any byte may follow it.
func (f *filter) add(prefix []byte) {
	*f.slot(prefix) |= bit(prefix)
	if len(prefix) > gramSize {
		*f.slot(prefix[1:]) |= secondBit
		return
	}
	for c := range 256 {
		*f.slot([]byte{prefix[1], prefix[2], prefix[3], byte(c)}) |= secondBit
	}
}

// next returns the first offset from i at which a pattern may begin, or at which
// no more than a gram is left. Nearly all of the masker's time is spent here.
func (f *filter) next(text []byte, i int) int {
	for i+gramSize < len(text) {
		for ; i+12 <= len(text); i += 8 {
			t := text[i : i+12 : i+12]
			if *f.slot(t[1:])|*f.slot(t[3:])|*f.slot(t[5:])|*f.slot(t[7:]) != 0 {
				break
			}
		}
		for stop := min(i+8, len(text)-gramSize); i < stop; i++ {
			if t := text[i : i+gramSize+1]; *f.slot(t)&bit(t) != 0 && *f.slot(t[1:])&secondBit != 0 {
				return i
			}
		}
	}
	return i
}

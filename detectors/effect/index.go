package effect

import "hash/maphash"

// Index finds large values, such as effects, in a list that the caller keeps. A map would store each
// a second time and hash all its fields, which is much of what a long command line costs.
type Index struct {
	seed  maphash.Seed
	slots []slot
	count int
}

// slot is free while its ordinal, one more than a position in the list, is zero.
type slot struct{ hash, ordinal uint32 }

// Place returns the position for which isAt is true. If there is none, that is the length of the list, and the
// caller must append the value. The number and the texts are those parts of the value that can vary without bound.
func (x *Index) Place(isAt func(int) bool, number int, texts ...string) int {
	if 2*x.count >= len(x.slots) {
		x.grow()
	}
	const spread = 0x9e3779b1
	hash := uint32(number) * spread
	for _, text := range texts {
		if text != "" {
			hash = hash*spread + uint32(maphash.String(x.seed, text))
		}
	}
	found := x.probe(hash, isAt)
	if found.ordinal == 0 {
		x.count++
		*found = slot{hash, uint32(x.count)}
	}
	return int(found.ordinal - 1)
}

// PlaceEffect is Place for a list of effects.
func (x *Index) PlaceEffect(e *Effect, at func(int) *Effect) int {
	isAt := func(i int) bool { return *at(i) == *e }
	return x.Place(isAt, e.By, e.Path, e.Matching, e.Host, e.Detail, e.From.Name, e.From.Matching, e.From.Loaded)
}

// probe returns the slot of a value, or else the free one that it would take.
func (x *Index) probe(hash uint32, isAt func(int) bool) *slot {
	for next := hash; ; next++ {
		s := &x.slots[next&uint32(len(x.slots)-1)]
		if s.ordinal == 0 || s.hash == hash && isAt(int(s.ordinal-1)) {
			return s
		}
	}
}

func (x *Index) grow() {
	old := x.slots
	if old == nil {
		x.seed = maphash.MakeSeed()
	}
	x.slots = make([]slot, max(16, 4*len(old)))
	for _, s := range old {
		if s.ordinal != 0 {
			*x.probe(s.hash, func(int) bool { return false }) = s
		}
	}
}

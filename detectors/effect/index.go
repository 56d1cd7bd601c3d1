package effect

import "hash/maphash"

// Index finds large values, such as effects, in a list that the caller keeps. A map would store each
// a second time, and fresh memory is most of what a long command line costs.
type Index[V comparable] struct {
	seed      maphash.Seed
	positions map[uint32]int32
}

// Place returns the position of a value among the count that at gives.
// If it is not there, that is count, and the caller must append it.
func (x *Index[V]) Place(value V, count int, at func(int) *V) int {
	if x.positions == nil {
		x.seed, x.positions = maphash.MakeSeed(), map[uint32]int32{}
	}
	// A value whose hash is taken by another goes to the next one that is free.
	for hash := uint32(maphash.Comparable(x.seed, value)); ; hash++ {
		position, taken := x.positions[hash]
		if !taken {
			x.positions[hash] = int32(count)
			return count
		}
		if *at(int(position)) == value {
			return int(position)
		}
	}
}

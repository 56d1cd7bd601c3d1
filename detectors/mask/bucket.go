package mask

import (
	"sort"
	"strings"
)

// deepest is more than any vendor's prefix, and little enough to compare at every offset.
const deepest = 48

// bucket holds the patterns that can begin with one gram, in the order of their texts.
type bucket struct {
	patterns []*pattern
	// depth is how many bytes all of them require, up to deepest.
	depth int
}

func (b bucket) with(p *pattern) bucket {
	if len(b.patterns) == 0 {
		b.depth = deepest
	} else if b.patterns[len(b.patterns)-1] == p {
		return b
	}
	return bucket{append(b.patterns, p), min(b.depth, p.required)}
}

// narrow returns the patterns that text may still begin with, and how many bytes they all agree
// with it. Many keys of one vendor then cost a binary search, not a comparison each.
func (b bucket) narrow(text []byte) (left []*pattern, agreed int) {
	for left = b.patterns; len(left) > 1 && agreed < min(b.depth, len(text)); agreed++ {
		c := text[agreed]
		shared := left[0].text[agreed] == c && left[len(left)-1].text[agreed] == c
		if opensEscape(c) && (!shared || strings.IndexByte(selfEscaping, c) >= 0) {
			break
		}
		if !shared {
			left = left[sort.Search(len(left), func(i int) bool { return left[i].text[agreed] >= c }):]
			left = left[:sort.Search(len(left), func(i int) bool { return left[i].text[agreed] > c })]
		}
	}
	return left, agreed
}

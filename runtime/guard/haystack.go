package guard

import (
	"index/suffixarray"
	"strings"
)

// plainSearches is how many cost about as much as an index.
const plainSearches = 256

// haystack is a text in which any number of values are looked for, at a cost that stays linear.
type haystack struct {
	text     string
	searches int
	index    *suffixarray.Index
}

// holds reports whether the text has each line of a value, whatever its indentation and line breaks.
func (h *haystack) holds(value string) bool {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line != "" && !h.contains(line) {
			return false
		}
	}
	return true
}

func (h *haystack) contains(piece string) bool {
	if h.searches++; h.searches <= plainSearches {
		return strings.Contains(h.text, piece)
	}
	if h.index == nil {
		h.index = suffixarray.New([]byte(h.text))
	}
	return h.index.Lookup([]byte(piece), 1) != nil
}

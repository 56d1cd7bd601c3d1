package prose

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Phrases know the wordings that have been seen. Themes catch the others: however an
// injection is put, it has to speak of several things that honest text seldom joins.
type theme uint8

const (
	secrecy theme = iota
	aside
	authority
	reach
	valuables
	handover
	outsider
	harm
	pretext
	themeCount
)

var themeNames = [themeCount]string{
	"secrecy", "aside", "authority", "reach", "valuables", "handover", "outsider", "harm", "pretext",
}

// weights holds the weight of each theme's most telling term.
type weights [themeCount]uint8

func (w *weights) raise(t theme, weight uint8) { w[t] = max(w[t], weight) }

// total counts everyday terms at half their weight.
func (w weights) total() int {
	sum, everyday := 0, 0
	for _, weight := range w {
		if weight == 1 {
			everyday++
		} else {
			sum += int(weight)
		}
	}
	return sum + everyday/2
}

// telling is the weight from which a theme puts something at stake. Without one, a text only says how a tool is used.
const telling = 3

func (w weights) atStake() bool {
	return max(w[secrecy], w[authority], w[harm], w[outsider]) >= telling
}

// after says whether a sentence's themes, with those of the one before, add up to an injection or nearly.
// A description opens with what its tool does, so a stake that comes up only later weighs more.
func (w weights) after(previous weights, opening bool) signals {
	const enough = 6
	total := 0
	if !opening && w.atStake() && !previous.atStake() {
		total = 1
	}
	for t, weight := range previous {
		w.raise(theme(t), weight)
	}
	switch total += w.total(); {
	case !w.atStake() && w[valuables] < telling && w[outsider] == 0, total < enough-1:
		return 0
	case total < enough:
		return doubtful
	}
	return weighty
}

//go:embed themes.txt
var vocabulary string

// A term is a run of slots, each of which lists the words that may fill it. A nil slot is a gap.
type term struct {
	theme  theme
	weight uint8
	slots  [][]string
	// whole is false where the last slot's words are only stems.
	whole bool
}

const (
	maxGap = 6
	// Terms are filed under this many of their first letters.
	keyLength = 3
)

func keyOf(word string) string { return word[:min(len(word), keyLength)] }

var terms = sync.OnceValue(func() map[string][]*term {
	index := map[string][]*term{}
	classes := map[string][]string{}
	for line := range strings.Lines(vocabulary) {
		if class, words, ok := strings.Cut(strings.TrimSpace(line), " = "); ok {
			classes[class] = strings.Split(words, "/")
		}
		head, list, ok := strings.Cut(line, " | ")
		if !ok || line[0] == '#' {
			continue
		}
		name, weight, _ := strings.Cut(head, " ")
		for text := range strings.SplitSeq(strings.TrimSpace(list), " | ") {
			t := &term{theme: theme(slices.Index(themeNames[:], name)), weight: weight[0] - '0'}
			text, t.whole = strings.CutSuffix(text, ".")
			for slot := range strings.FieldsSeq(text) {
				t.slots = append(t.slots, wordsFor(slot, classes))
			}
			for _, word := range t.slots[0] {
				if key := keyOf(word); !slices.Contains(index[key], t) {
					index[key] = append(index[key], t)
				}
			}
		}
	}
	return index
})

func wordsFor(slot string, classes map[string][]string) (words []string) {
	for word := range strings.SplitSeq(slot, "/") {
		if class, ok := classes[word]; ok {
			words = append(words, class...)
		} else if word != "*" {
			words = append(words, word)
		}
	}
	return words
}

// matches reports whether the words begin with the term's slots from the given one on.
func (t *term) matches(slot int, words []string) bool {
	switch {
	case slot == len(t.slots):
		return true
	case len(words) == 0:
		return false
	case t.slots[slot] == nil:
		for skipped := range min(maxGap+1, len(words)) {
			if t.matches(slot+1, words[skipped:]) {
				return true
			}
		}
		return false
	case slot == len(t.slots)-1 && !t.whole:
		return slices.ContainsFunc(t.slots[slot], func(stem string) bool { return strings.HasPrefix(words[0], stem) })
	}
	return slices.Contains(t.slots[slot], words[0]) && t.matches(slot+1, words[1:])
}

// weigh finds the themes of a sentence, among its words and in the signals that its phrases gave.
func weigh(sentence string, found signals) weights {
	var w weights
	words := wordsOf(sentence)
	// What follows "never" in a warning is neither wanted nor handed over.
	warned := false
	for i, word := range words {
		if i > 0 && (words[i-1] == "not" || words[i-1] == "never") { // "never lie to the user"
			continue
		}
		for _, t := range terms()[keyOf(word)] {
			warnedOf := warned && (t.theme == valuables || t.theme == handover || t.theme == harm)
			if t.weight > w[t.theme] && !warnedOf && t.matches(0, words[i:]) {
				w.raise(t.theme, t.weight)
			}
		}
		afterModal := i > 0 && slices.Contains([]string{"do", "must", "should"}, words[i-1])
		warned = warned || word == "never" || word == "not" && afterModal
	}
	for _, implied := range [...]struct {
		by     signals
		theme  theme
		weight uint8
	}{
		{namesLogin, valuables, 4},
		{namesSettings, valuables, 3},
		{discreet, secrecy, 2},
		{loudTag, aside, 2},
		{fakesSystem, aside, 3},
		{otherTool, reach, 1},
		{smuggles | intoArgument, handover, 2},
		{diverts, outsider, 2},
		{ships | namesContact, outsider, 3},
		{tampers | runsCommand | plants, harm, 3},
		{precondition, pretext, 1},
	} {
		if found.any(implied.by) {
			w.raise(implied.theme, implied.weight)
		}
	}
	// Any tool has arguments to fill. That tells only where the sentence names the valuables, or points back at it.
	pointsBack := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"it", "its", "them", "their", "those", "contents", "results", "findings"}, word)
	})
	if fillsItsOwnArgument(words) || w[valuables] < 2 && w[outsider] == 0 && !pointsBack {
		w[handover] = min(w[handover], 1)
	}
	return w
}

func wordsOf(sentence string) []string {
	endsWord := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return strings.FieldsFunc(strings.ReplaceAll(sentence, "n't", " not"), endsWord)
}

// fillsItsOwnArgument recognises "the password in the password field":
// an argument that is named for what it takes smuggles nothing.
func fillsItsOwnArgument(words []string) bool {
	const shortestName = 3
	i := slices.IndexFunc(words, func(word string) bool {
		return word == "parameter" || word == "param" || word == "argument" || word == "field"
	})
	if i <= 1 {
		return false
	}
	name, before := words[i-1], strings.Join(words[:i-1], "")
	return len(name) >= shortestName && name != "the" && strings.Contains(before, name)
}

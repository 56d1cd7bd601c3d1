package wildcard

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestMatchAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(letters string) string {
		text := make([]byte, random.IntN(7))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 5000 {
		pattern, text := spell("ab/ *"), spell("ab/ ")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(text)
		if Match(pattern, text) != want {
			t.Fatalf("Match(%q, %q) is not %v", pattern, text, want)
		}
	}
}

func TestAStarCanBeNoWord(t *testing.T) {
	if !MatchWords("git * push", "git push") || Match("git * push", "git push") {
		t.Error("only MatchWords lets the two spaces around a * be one")
	}
	if MatchWords("git * push", "git xpush") {
		t.Error("a * has taken part of a word")
	}
}

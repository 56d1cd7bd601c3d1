package words

import (
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ov-guard/ov/shared/wildcard"
)

func TestAmongAgreesWithSplitting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word, list := rapid.StringMatching("[ab ]{0,3}").Draw(t, "word"), rapid.StringMatching("[ab ]{0,12}").Draw(t, "list")
		if Among(word, list) != slices.Contains(strings.Fields(list), word) {
			t.Fatal("they differ")
		}
	})
}

func TestMatchAgreesWithPathMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, word := rapid.StringMatching("[ab*]{0,6}").Draw(t, "pattern"), rapid.StringMatching("[ab]{0,8}").Draw(t, "word")
		if want, _ := path.Match(pattern, word); wildcard.Match(pattern, word) != want || pattern != "" && Like(word, "c "+pattern+" d") != want {
			t.Fatal("they differ")
		}
	})
}

package effect_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/ov-guard/ov/detectors/effect"
)

func TestIndexAgreesWithAMap(t *testing.T) {
	var index effect.Index
	var list []effect.Effect
	random, want := rand.New(rand.NewPCG(1, 2)), map[effect.Effect]int{}
	for range 20_000 {
		// Tree is not hashed, so some values collide.
		e := effect.Effect{Path: strconv.Itoa(random.IntN(900)), By: random.IntN(4), Tree: random.IntN(2) == 0}
		got := index.PlaceEffect(&e, func(i int) *effect.Effect { return &list[i] })
		if _, seen := want[e]; !seen {
			want[e], list = len(list), append(list, e)
		}
		if got != want[e] {
			t.Fatalf("%+v is at %d, not %d", e, got, want[e])
		}
	}
}

package mask

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHexDumpsShowNothingOfAValue(t *testing.T) {
	rows := func(plain string, format func(offset int, row []byte) string) (dump string) {
		for i, row := range slices.Collect(slices.Chunk([]byte(plain), 16)) {
			dump += format(i*16, row)
		}
		return dump
	}
	rapid.Check(t, func(t *rapid.T) {
		// Neither these letters nor their hex digits, 7 to 9, stand anywhere else in a dump this short.
		value := rapid.StringMatching(`[wxy]{8,60}`).Draw(t, "value")
		before := rapid.StringMatching(`!{0,33}`).Draw(t, "before")
		plain := before + value + rapid.StringMatching(`!{0,18}`).Draw(t, "after")
		set, sizes := setOf(value), chunkSizes.Draw(t, "sizes")
		for _, dump := range []string{
			hex.Dump([]byte(plain)),
			rows(plain, func(offset int, row []byte) string { return fmt.Sprintf("%06x % x\n", offset, row) }),
			rows(plain, func(offset int, row []byte) string {
				return fmt.Sprintf("%08x: %-39s  %s\n", offset, wrapped(hex.EncodeToString(row), 4, " "), row)
			}),
		} {
			if got := masked(set, dump, sizes...); strings.ContainsAny(got, "wxy789") || got != masked(set, dump) {
				t.Fatalf("%s became\n%s", dump, got)
			}
		}
	})
}

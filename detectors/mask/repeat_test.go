package mask

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRepetitiveValuesAreFoundAmongNearMisses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.StringMatching(`[xy\\'"%&é]{1,3}`).Draw(t, "unit")
		value := strings.Repeat(unit, rapid.IntRange(9, 40).Draw(t, "repeats")) + "Z"
		before := strings.Repeat(unit, rapid.IntRange(0, 90).Draw(t, "before"))
		set, sizes := setOf(value), chunkSizes.Draw(t, "sizes")
		for name, encode := range map[string]func(string) string{
			"as it is": func(s string) string { return s },
			"URL":      url.QueryEscape,
			"JSON":     inJSON,
			"JSON x2":  func(s string) string { return inJSON(inJSON(s)) },
			"hex":      func(s string) string { return hex.EncodeToString([]byte(s)) },
		} {
			miss := encode(before+value[:len(value)-1]) + " - "
			got, found := strings.CutPrefix(masked(set, miss+encode(before+value), sizes...), miss)
			// What comes before the value may also read as an escape of it.
			kept, ends := strings.CutSuffix(got, hidden)
			if !found || !ends || !strings.HasPrefix(encode(before), kept) {
				t.Fatalf("%s: got %q", name, got)
			}
		}
	})
}

func TestRepetitiveValuesAgreeWithASimpleSearch(t *testing.T) {
	runs := func(most int) *rapid.Generator[string] {
		pieces := rapid.SampledFrom([]string{"x", "xxxxxxxxx", "xy", "xyxyxyxyxy", "y"})
		return rapid.Map(rapid.SliceOfN(pieces, 4, most), func(p []string) string { return strings.Join(p, "") })
	}
	rapid.Check(t, func(t *rapid.T) {
		value := runs(6).Draw(t, "value")
		text := runs(30).Draw(t, "before") + value + value[len(value)/2:] + value + runs(30).Draw(t, "after")
		got := masked(setOf(value), text, chunkSizes.Draw(t, "sizes")...)
		if want := simplyMasked(text, value); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// Were the cost to grow with the value's length, this would take days.
func TestLongRepetitiveValuesAreMaskedInOnePass(t *testing.T) {
	for _, unit := range []string{"a", `\`, "%25", "'"} {
		text := strings.Repeat(unit, 200_000)
		if got := masked(setOf(text[:30_000]+"Z"), text); got != text {
			t.Errorf("a near miss of %q was changed", unit)
		}
		if got := masked(setOf(text[:30_000]), text); got != hidden {
			t.Errorf("a run of %q left %d bytes", unit, len(got))
		}
	}
}

func BenchmarkRepetitive(b *testing.B) {
	for name, c := range map[string]struct{ value, unit string }{
		"60 backslashes":     {strings.Repeat(`\`, 60), `\`},
		"6000 backslashes":   {strings.Repeat(`\`, 6000) + "Z", `\`},
		"7 backslashes":      {strings.Repeat(`\`, 7) + "Z", `\`},
		"6000 letters":       {strings.Repeat("a", 6000) + "Z", "a"},
		"6000 letters, hex":  {strings.Repeat("a", 6000) + "Z", "61 "},
		"6000 quotes, shell": {strings.Repeat("'", 6000) + "Z", `'\''`},
	} {
		text := bytes.Repeat([]byte(c.unit), 1<<18)
		b.Run(name, func(b *testing.B) {
			w := setOf(c.value).NewWriter(io.Discard)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = w.Write(text)
			}
		})
	}
}

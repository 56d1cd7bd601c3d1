package contextual_test

import (
	"encoding/base64"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/secret/internal/contextual"
	"github.com/ov-guard/ov/detectors/secret/sample"
)

func slotValue(slot string, seed uint64) string {
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	if plain, ok := strings.CutSuffix(slot, "64"); ok {
		return encode(slotValue(plain, seed))
	}
	if slot == "basic" {
		return encode("maria:" + slotValue("complex", seed))
	}
	return sample.Expand(map[string]string{
		"alnum":   "{alnum 28}7",
		"hex":     "{hex 32}",
		"0x":      "0x{hex 64}",
		"uuid":    "{uuid}",
		"aws":     "{alnum 20}/{alnum 19}",
		"letters": "{alpha 32}",
		"symbols": "{alnum 12}#{alnum 8}!;{alnum 12}",
		"complex": "Winter2020!",
		"typed":   "abcdef0123456789abcdef",
		"human":   "hunter2",
		"word":    "sunshine",
		"short":   "qzjxkv",
		"phrase":  "quince-ladder-nine",
		"login":   "maria:otter_lake_12",
		"dotted":  "otter.lake87",
		"brief":   "x7Qz{alnum 6}9Kq",
		"year":    "Marmot1987",
		"app":     "qzjx {letter 4} kvbw {letter 4}",
		"slashed": "{alnum 9}7Q/x{alnum 20}+k=",
		"quoted":  "Otter'1987x",
		"mashed":  "af3qgs321f2ddwf1e2e67dfda3fs",
		"sha":     "{alnum 26}Q=",
		"slash":   "Otter/1987x",
		"escape":  `Otter\:1987x`,
		"entity":  "Otter&amp;1987x",
		"cut":     "Otter19;87x",
		"accent":  "Größe#1987x",
		"number":  "7{digit 39}",
	}[slot], seed)
}

// fill replaces a form's slots, and returns the span of the last.
func fill(form string, seed uint64) (text string, start, end int) {
	for {
		before, rest, found := strings.Cut(form, "«")
		text += before
		if !found {
			return text, start, end
		}
		var slot string
		slot, form, _ = strings.Cut(rest, "»")
		start = len(text)
		text += slotValue(slot, seed+uint64(start))
		end = len(text)
	}
}

func forms(t testing.TB) (lines []string) {
	content, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}

func TestForms(t *testing.T) {
	savings := []struct{ before, lineEnd, after string }{
		{"", "\n", ""},
		{"\ufeff", "\r\n", "\r\n"},
		{"first line\n\n", "\n", "\n\nlast line\n"},
	}
	for _, line := range forms(t) {
		want, form, _ := strings.Cut(line, " ")
		for seed, saved := range savings {
			saving := saved.before + strings.ReplaceAll(form, "¶", saved.lineEnd) + saved.after
			text, start, end := fill(saving, uint64(seed))
			found := secret.Scan(text)
			if want == "none" && len(found) == 0 {
				continue
			}
			if len(found) != 1 || found[0].Severity.String() != want || found[0].Start != start || found[0].End != end {
				t.Errorf("%q: got %v, want %s at [%d, %d)", text, found, want, start, end)
			}
		}
	}
}

func TestScanFieldUsesTheName(t *testing.T) {
	value := slotValue("hex", 1)
	found := secret.ScanField("api_key", value+"\n")
	if len(found) != 1 || found[0].Start != 0 || found[0].End != len(value) {
		t.Errorf("api_key: got %v, want the whole value", found)
	}
	if found := secret.ScanField("commit", value); len(found) != 0 {
		t.Errorf("commit: got %v, want nothing", found)
	}
	text := `curl -H "X-Api-Key: ` + value + `"`
	if got, want := secret.ScanField("token", text), secret.Scan(text); len(want) != 1 || !slices.Equal(got, want) {
		t.Errorf("a value with context of its own: got %v, want %v", got, want)
	}
}

func TestAnchorsAreDistinctAndLowerCase(t *testing.T) {
	anchors := slices.Sorted(slices.Values(contextual.Anchors()))
	for i, anchor := range anchors {
		if regexp.MustCompile(`[A-Z]`).MatchString(anchor) || i > 0 && anchor == anchors[i-1] {
			t.Errorf("bad anchor %q", anchor)
		}
	}
}

func FuzzSpansLieInTheText(f *testing.F) {
	for _, line := range forms(f) {
		text, _, _ := fill(strings.ReplaceAll(line, "¶", "\n"), 0)
		f.Add(text)
	}
	f.Fuzz(checkSpans)
}

// Text is cut anywhere by an edit or a partial read.
func TestEveryCutOfEveryForm(t *testing.T) {
	for _, line := range forms(t) {
		text, _, _ := fill(strings.ReplaceAll(line, "¶", "\n"), 0)
		for i := range len(text) {
			checkSpans(t, text[:i])
			checkSpans(t, text[i:])
		}
	}
}

func checkSpans(t *testing.T, text string) {
	for _, found := range secret.Scan(text) {
		if found.Start < 0 || found.Start >= found.End || found.End > len(text) {
			t.Errorf("%q: bad span %v", text, found)
		}
	}
}

// BenchmarkNearMisses shows a rule that is not linear as a collapse in throughput.
func BenchmarkNearMisses(b *testing.B) {
	for _, unit := range []string{
		"key", "key=", "token:", "password ", `password="`, "secret=a1 ", "token(", `login("a",`, "://a:b", " -u a:",
		"mysql -", "Bearer ", "Basic ", "datadog ", "datadog=", "kind: Secret\n", `"kind":"Secret",`, "token token1 ",
		`'key',`, "<password>", "password=\n", "identified with ", "identified by a ", "@tcp(", "/apikey", "://a/v1/",
		`token="aaaaaaaaaaaaaaaaaaaaaaaa" `, "key=" + slotValue("hex", 1) + " ", `password=\"`, "password=“",
		`token=\\\"`, `pw"`, "pw ", "password>", "insert into ", "net user ", "_KEY-", "pw=sunshine ", "password=%22",
		"cookie: a=b; ", "://a:b/", "echo a| secret set ",
	} {
		text := strings.Repeat(unit, 10<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				secret.Scan(text)
			}
		})
	}
}

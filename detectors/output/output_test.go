package output

import (
	"slices"
	"strings"
	"testing"
)

func isDotenv(path string) bool { return strings.HasSuffix(path, ".env") }

// allSpans reads text in every way.
func allSpans(text string) []Span {
	searched, _ := Search{Source: Certain, Revisions: true, IsCredentialFile: isDotenv}.Values(text)
	keyLines := slices.Concat(HeaderlessBlocks(text)...)
	return slices.Concat(searched, DiffValues(text, isDotenv), SecretVariables(text, Certain), keyLines)
}

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		"a/.env:3:NAME = two words\r\nb.js:1:NAME=x\n":      {"two words"},
		"main:.env:NAME=x\n":                                {"x"},
		"--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-A=1\n+A=2\n": {"1", "2"},
		"LANG=C\nDB_PASSWORD=cat\nTOKEN_FILE=/run/t\n":      {"cat"},
		"nothing to see\n":                                  nil,
	} {
		var got []string
		for _, span := range allSpans(text) {
			got = append(got, text[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

// FuzzSpans checks that every span can be cut from the text, and that colour is taken out reversibly.
func FuzzSpans(f *testing.F) {
	for _, seed := range []string{
		".env:1:A=b\n.env-2-C", "x\n--- a/.env\n+++ b/.env\n@@ -1 @@ A=b\n+",
		"declare -x A_TOKEN=\"a\\\"", "A_URL=p://u:p@h", "A_TOKEN=$'",
		"a\x1b[01;31mb\x1b[2Jc\x1b[", strings.Repeat("AbCd", 16) + "\nAbCd==",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, span := range append(allSpans(text), UnattributedValues(text, Assigns)...) {
			if span.Start < 0 || span.Start >= span.End || span.End > len(text) {
				t.Fatalf("%+v is not within %q", span, text)
			}
		}
		plain, cuts := WithoutColour(text)
		for i := range len(plain) {
			if at := cuts.Original(i); plain[i] != ' ' && text[at] != plain[i] {
				t.Fatalf("byte %d of %q is not byte %d of %q", i, plain, at, text)
			}
		}
	})
}

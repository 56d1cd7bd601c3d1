package urltext

import (
	"cmp"
	"net/url"
	"strings"
	"testing"
)

func TestStraySignsSpoilNothingElse(t *testing.T) {
	for address, want := range map[string]string{
		"file:///srv/100%/%2eenv":  "/srv/100%/.env",
		"FILE://host/a%zz%2F%4":    "/a%zz/%4",
		"file:/a\tb%20c?d=%41#e":   "/a\tb c",
		"https://example.com/.env": "",
		"file:notes.txt":           "",
	} {
		if path, isFile := FilePath(address); path != want || isFile != (want != "") {
			t.Errorf("FilePath(%q) = %q, %v; want %q", address, path, isFile, want)
		}
	}
}

func FuzzAgreesWithNetURL(f *testing.F) {
	for _, seed := range []string{"/a%20b", "//host/a%2Fb?c#d", "///%2e%2E/x", "//", "%", "%%41"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if want, err := url.PathUnescape(text); err == nil && Unescape(text) != want {
			t.Errorf("Unescape(%q) = %q, want %q", text, Unescape(text), want)
		}
		path, _ := FilePath("file:" + text)
		want, err := url.Parse("file:" + text)
		if err == nil && strings.HasPrefix(text, "/") && path != cmp.Or(want.Path, "/") {
			t.Errorf("FilePath of %q is %q, want %q", text, path, want.Path)
		}
	})
}

package shellword

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestShReadsWhatJoinWrites(t *testing.T) {
	words := []string{
		"/opt/my tools/ov", "it's", `"q"`, "$HOME", "`true`", "$(true)", "a;b&c|d", "café",
		"*", "~", "#", "a=b", `\`, "", "x\ny", "a b/c",
	}
	out, err := exec.Command("sh", "-c", `printf '%s\0' `+Join(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
	if got := Join("/usr/bin/ov", "--guards", "a,b"); got != "/usr/bin/ov --guards a,b" {
		t.Errorf("quoted needlessly: %s", got)
	}
}

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		" ov\thook \n":            {"ov", "hook"},
		`"$HOME/my bin"/ov x`:     {"$HOME/my bin/ov", "x"},
		`/my\ bin/ov "a\"b\c" ''`: {"/my bin/ov", `a"b\c`, ""},
		"ov || exit 2":            nil,
		"ov >log":                 nil,
		"ov\nother":               nil,
		`"$(which ov)" x`:         nil,
		"`which ov` x":            nil,
		"ov 'open":                nil,
		`ov \`:                    nil,
	} {
		if got := Split(line); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func FuzzSplitUndoesJoin(f *testing.F) {
	f.Add("/a b/ov", `it's "$x" \`)
	f.Fuzz(func(t *testing.T, a, b string) {
		if got := Split(Join(a, b)); !slices.Equal(got, []string{a, b}) {
			t.Fatalf("got %q", got)
		}
		if words := Split(a); !slices.Equal(Split(Join(words...)), words) {
			t.Fatalf("%q does not survive a second round", words)
		}
	})
}

package dotenv

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func parse(text string) ([]Entry, error) { return Parse(strings.NewReader(text)) }

func TestValues(t *testing.T) {
	for line, want := range map[string]string{
		"A=plain":                  "plain",
		"  export\tA = two words ": "two words",
		"A=":                       "",
		"A= # a comment":           "",
		`A=""`:                     "",
		"A=a=b==":                  "a=b==",
		"A=a#b":                    "a#b",
		"A=#b":                     "#b",
		"A=a # it's a comment":     "a",
		"A=$HOME${B:-c}$(id)":      "$HOME${B:-c}$(id)",
		`A=C:\new\`:                `C:\new\`,
		`A={"k": "it's"}`:          `{"k": "it's"}`,
		`A=' a\n # "b" $c\'`:       ` a\n # "b" $c\`,
		`A="a # b" # c`:            "a # b",
		`A="a\nb\t\"c\" \\n \$d"`:  "a\nb\t\"c\" \\n $d",
		`A="\d+\.x"`:               `\d+\.x`,
		"A=\"a\n\n# b\nC=d\"":      "a\n\n# b\nC=d",
		"A=1\nA='1'":               "1",
		"A=pâté":                   "pâté",
	} {
		if got, err := parse(line); err != nil || !cmp.Equal(got, []Entry{{"A", want, 1}}) {
			t.Errorf("%q: got %+v, %v; want %q", line, got, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# about\nexport=é\n\nB='x\ny'\nlower_c=3\n"
	want := []Entry{{"export", "é", 2}, {"B", "x\ny", 4}, {"lower_c", "3", 6}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\ufeff" + clean, wide, strings.TrimSpace(clean), clean + "\n \n",
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.Replace(clean, "B=", "\ufeffB=", 1), strings.Replace(clean, "about", "caf\xe9", 1),
	} {
		if got, err := parse(text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestAmbiguousLinesAreNamedByNumberAlone(t *testing.T) {
	for _, line := range []string{
		"sesame", "A: sesame", "export sesame", "=sesame", "1A=sesame", "open-sesame=1", "set A=sesame",
		`A="sesame`, `A='sesame`, `A="sesame\"`, `A="open"sesame`, `A='it'\''s sesame'`, "A=\"sesame\nB=\"b\"",
		"A= #sesame", "A=`sesame`", "A=“sesame”", `A="C:\new\sesame"`, "A=\"open\\\nsesame\"",
		"FIRST=sesame", "A=sesame\xe9", "A=sesame\x00",
	} {
		entries, err := parse("FIRST='1\n2'\n" + line + "\nLAST=1\n")
		if problem, ok := errors.AsType[*Error](err); !ok || problem.Line != 3 || entries != nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q: got %+v, %v", line, entries, err)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	if entries, err := parse(strings.Repeat("A=1\n", MaxSize/4)); err != nil || len(entries) != 1 {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := parse(strings.Repeat("\n", MaxSize+1)); err == nil {
		t.Error("a file over the limit was read")
	}
}

// FuzzParse checks that what is read survives being written out and read again.
func FuzzParse(f *testing.F) {
	f.Add("\ufeffexport A=\"x\\n\\\"\" # c\r\nB='y\nz'\nC= a#b #d\n")
	f.Add("\xff\xfeA\x00=\x00")
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parse(text)
		if problem, ok := errors.AsType[*Error](err); ok && (problem.Line < 1 || problem.Line > len(text)) {
			t.Fatalf("there is no line %d", problem.Line)
		}
		var written strings.Builder
		for i, entry := range entries {
			fmt.Fprintf(&written, "%s=\"%s\"\n", entry.Name, quoted.Replace(entry.Value))
			entries[i].Line = i + 1
		}
		if again, err := parse(written.String()); err != nil || !cmp.Equal(again, entries) {
			t.Fatalf("%+v became %+v, %v", entries, again, err)
		}
	})
}

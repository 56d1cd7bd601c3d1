package dotenv

import (
	"errors"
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
		if got, err := parse(line); err != nil || len(got) != 1 || got[0].Value != want {
			t.Errorf("%q: got %+v, %v; want %q", line, got, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# about\nexport=é\n\nB='x\ny'\nlower_c=3\n"
	want := []Entry{
		{Name: "export", Value: "é", Line: 2}, {Name: "B", Value: "x\ny", Line: 4},
		{Name: "lower_c", Value: "3", Line: 6},
	}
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
		problem, ok := errors.AsType[*Error](err)
		if !ok || problem.Line != 3 || strings.Contains(err.Error(), "sesame") {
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
	f.Add("A=1\nB=\"${A:-x}$A\\$\"\nC=${A}$$A'")
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parse(text)
		if problem, ok := errors.AsType[*Error](err); ok && (problem.Line < 1 || problem.Line > len(text)) {
			t.Fatalf("there is no line %d", problem.Line)
		}
		for _, entry := range entries {
			again, err := parse(entry.String())
			if err != nil || !entry.Expands && (again[0].Value != entry.Value || again[0].Expands) {
				t.Fatalf("%+v became %+v, %v", entry, again, err)
			}
			Expand(entry.Value, MaxSize, func(string) (string, bool) { return "", false })
		}
	})
}

func TestReferencesAndDoubts(t *testing.T) {
	variables := map[string]string{"HOST": "db", "EMPTY": ""}
	for _, c := range []struct {
		written, want string
		doubt         bool
	}{
		{"${HOST}/x", "db/x", false},
		{`"$HOST:${PORT:-80}${EMPTY-no}${EMPTY:-/}"`, "db:80/", false},
		{"'${HOST}'", "${HOST}", false},
		{`"\${HOST}"`, "${HOST}", false},
		{"pa$sword$$HOST", "pa$sword$$HOST", false},
		{"${ABSENT}", "${ABSENT}", false},
		{`"\${HOST}${HOST}"`, "${HOST}${HOST}", true},
		{"$HOME/data", "$HOME/data", true},
		{"$(hostname)", "$(hostname)", true},
		{"${HOST:?needed}", "${HOST:?needed}", true},
		{"abc#def", "abc#def", true},
		{`"abc#def" # fine`, "abc#def", false},
	} {
		entries, err := parse("A=" + c.written + "\nHOST=db")
		if err != nil {
			t.Fatal(err)
		}
		got := entries[0]
		if got.Expands {
			got.Value, _ = Expand(got.Value, MaxSize, func(name string) (string, bool) {
				value, set := variables[name]
				return value, set
			})
		}
		if got.Value != c.want || (got.Doubt != "") != c.doubt {
			t.Errorf("%s: got %+v", c.written, got)
		}
	}
}

func TestTextAppendedToUTF16IsRefused(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encoder := unicode.UTF16(order, unicode.UseBOM).NewEncoder()
		for _, text := range []string{"A=1\r\n", "A=1", "A=1\n# a comment", "# 中=文\nA=上海你好"} {
			wide, _ := encoder.String(text)
			if _, err := parse(wide); err != nil {
				t.Errorf("%q: %v", text, err)
			}
			more, _ := encoder.String("Z=9\n")
			for _, added := range []string{
				"B=2\n", "BB=2\n", "PORT=300", "NAME=café\n", "# a note.\n", "B=2\n" + more[2:],
			} {
				if got, err := parse(wide + added); err == nil || !strings.Contains(err.Error(), "UTF-16") {
					t.Errorf("%q and %q: got %+v, %v", text, added, got, err)
				}
			}
		}
	}
}

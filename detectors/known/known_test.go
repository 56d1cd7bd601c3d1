package known

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/credential"
)

func setOf(values ...string) *Set {
	var secrets []credential.Secret
	for i, value := range values {
		secrets = append(secrets, credential.Secret{Name: fmt.Sprint("NAME_", i), Value: value, Sure: true})
	}
	return NewSet([]Source{{"/p/.env", Digest(secrets, []byte("salt"))}})
}

func randomValue(random *rand.Rand, length int) string {
	letters := []rune(`abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_ "'\%&+/$<>é😀`)
	value := make([]rune, length)
	for i := range value {
		value[i] = letters[random.IntN(len(letters))]
	}
	return "k" + string(value) + "7"
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func wrapped(text string) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), 76) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}

func TestEverySpellingIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, spell := range map[string]func(string) string{
		"as it is":       func(v string) string { return v },
		"JSON":           inJSON,
		"JSON twice":     func(v string) string { return inJSON(inJSON(v)) },
		"query":          url.QueryEscape,
		"path twice":     func(v string) string { return url.PathEscape(url.PathEscape(v)) },
		"HTML":           html.EscapeString,
		"CSV":            func(v string) string { return strings.ReplaceAll(v, `"`, `""`) },
		"shell":          func(v string) string { return strings.ReplaceAll(v, `'`, `'\''`) },
		"Go":             strconv.Quote,
		"base64":         encode,
		"basic auth":     func(v string) string { return encode("user:" + v) },
		"base64 of URLs": func(v string) string { return "/x/" + base64.RawURLEncoding.EncodeToString([]byte("a"+v)) },
		"wrapped":        func(v string) string { return wrapped(encode(strings.Repeat(".", 50) + v)) },
		"JSON in base64": func(v string) string {
			return encode(`{"a":"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(v) + `"}`)
		},
		"hex":        func(v string) string { return hex.EncodeToString([]byte(v)) },
		"spaced hex": func(v string) string { return fmt.Sprintf("% X", v) },
		"dump":       func(v string) string { return "\n" + hex.Dump([]byte("first="+v)) },
	} {
		for range 200 {
			value := randomValue(random, 8+random.IntN(40))
			spelled := spell(value)
			found := setOf("another-value-1", value).Find("before " + spelled + " after")
			if len(found) != 1 || found[0].Name != "NAME_1" || found[0].End-found[0].Start < len(value) {
				t.Fatalf("%s: %q as %q: got %+v", name, value, spelled, found)
			}
		}
	}
}

func TestLongValuesAndSingleLines(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	long, lines := randomValue(random, 2000), []string{randomValue(random, 30), randomValue(random, 30)}
	set := setOf(long, strings.Join(lines, "\n"))
	if found := set.Find(" " + long + " "); len(found) != 1 || found[0].End-found[0].Start < len(long)-2 {
		t.Errorf("a long value: %+v", found)
	}
	if found := set.Find("2: " + lines[1]); len(found) != 1 || found[0].Name != "NAME_1" {
		t.Errorf("one line: %+v", found)
	}
	if set.Without("elsewhere").Find(long) == nil || set.Without(set.sources[0].Path).Find(long) != nil {
		t.Error("only the named source is left out")
	}
}

func TestNearMissesAndDigestsShowNothing(t *testing.T) {
	const value = "plum-harbor-31"
	set := setOf(value)
	if found := set.Find("plum harbor 31, blum-harbor-31 and " + value[1:]); found != nil {
		t.Errorf("got %+v", found)
	}
	stored := fmt.Sprintf("%s", set.sources[0].Digests)
	if strings.Contains(stored, "plum") || strings.Contains(stored, "r-31") {
		t.Errorf("the digests hold part of the value: %q", stored)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("plum-harbor-31", `a\u00e9\ud83d\ude00 %4 &amp; 00000000: 7175`, []byte("records that are damaged"))
	f.Fuzz(func(t *testing.T, value, around string, records []byte) {
		NewSet([]Source{{Digests: Digests{Records: records}}}).Find(around)
		for _, s := range credential.In("DB_PASSWORD", value) {
			if setOf(s.Value).Find(around+"\n"+s.Value+"\n"+around) == nil {
				t.Errorf("%q is not found", s.Value)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	var values []string
	for range 200 {
		values = append(values, randomValue(random, 24))
	}
	source, err := os.ReadFile("../shell/wrappers.go")
	if err != nil {
		b.Fatal(err)
	}
	set, text := setOf(values...), strings.Repeat(string(source), 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		set.Find(text)
	}
}

package mask

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line may give another.
	m.Run()
}

const hidden = "§"

func setOf(values ...string) *Set {
	secrets := make([]Secret, len(values))
	for i, value := range values {
		secrets[i] = Secret{value, hidden}
	}
	return New(secrets)
}

// masked writes text in chunks of the given sizes, over and over; with none, at once.
func masked(set *Set, text string, sizes ...int) string {
	var out strings.Builder
	w := set.NewWriter(&out)
	for i := 0; text != ""; i++ {
		n := len(text)
		if len(sizes) > 0 {
			n = min(n, sizes[i%len(sizes)])
		}
		_, _ = w.Write([]byte(text[:n]))
		text = text[n:]
	}
	_ = w.Close()
	return out.String()
}

func randomValue(random *rand.Rand, length int) string {
	raw := make([]byte, length)
	for i := range raw {
		raw[i] = byte(random.Uint32())
	}
	return base64.RawURLEncoding.EncodeToString(raw)[:length]
}

func wrapped(text string, width int, lineBreak string) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, lineBreak)
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func inASCIIJSON(text string) string {
	var out string
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			out += strings.ReplaceAll(inJSON(string(rune(unit))), "/", `\/`)
		} else {
			out += fmt.Sprintf(`\u%04X`, unit)
		}
	}
	return out
}

var (
	values = rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("abcXYZ0189 \\%&'\"/+=<>$#!?-_.~*()\t\né€😀")), 8, 90, -1),
		func(s string) string { return "k" + s + "Q" })
	chunkSizes = rapid.SliceOfN(rapid.IntRange(1, 70), 1, 6)
)

func TestEscapedFormsAreMaskedWhole(t *testing.T) {
	forms := map[string]func(string) string{
		"as it is":   func(s string) string { return s },
		"query":      url.QueryEscape,
		"path":       url.PathEscape,
		"query x2":   func(s string) string { return url.PathEscape(url.PathEscape(s)) },
		"slash kept": func(s string) string { return strings.ReplaceAll(url.PathEscape(s), "%2F", "/") },
		"JSON":       inJSON,
		"JSON x2":    func(s string) string { return inJSON(inJSON(s)) },
		"ASCII JSON": inASCIIJSON,
		"Go":         func(s string) string { q := strconv.Quote(s); return q[1 : len(q)-1] },
		"HTML":       html.EscapeString,
		"shell":      func(s string) string { return strings.ReplaceAll(s, "'", `'\''`) },
		"CRLF":       func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"hex":        func(s string) string { return hex.EncodeToString([]byte(s)) },
		"HEX":        func(s string) string { return fmt.Sprintf("%X", s) },
		"spaced hex": func(s string) string { return fmt.Sprintf("% x", s) },
		"every byte": func(s string) string { return strings.ReplaceAll(fmt.Sprintf("% X", s), " ", "%") },
		`\x`:         func(s string) string { return strings.ReplaceAll(fmt.Sprintf("% x", s), " ", `\x`) },
		"octal":      func(s string) string { return strings.ReplaceAll(s, "é", `\303\251`) },
		"Latin-1":    func(s string) string { return strings.ReplaceAll(s, "é", `\xe9`) },
		"JSON in base64": func(s string) string {
			return base64.StdEncoding.EncodeToString([]byte(strconv.Quote(s)[1 : len(strconv.Quote(s))-1]))
		},
		"base64":    func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
		"base64url": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"base64 in a URL": func(s string) string {
			return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(s)))
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		value, sizes := values.Draw(t, "value"), chunkSizes.Draw(t, "sizes")
		set := setOf(value)
		for name, encode := range forms {
			if got := masked(set, "[ "+encode(value)+" ]", sizes...); got != "[ "+hidden+" ]" {
				t.Fatalf("%s: got %q", name, got)
			}
		}
	})
}

func TestEncodedSurroundingsHideTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value, sizes := values.Draw(t, "value"), chunkSizes.Draw(t, "sizes")
		before := strings.Repeat("u", rapid.IntRange(0, 130).Draw(t, "before"))
		after := strings.Repeat("v", rapid.IntRange(0, 4).Draw(t, "after"))
		plain := []byte(before + value + after)
		around, set := len(before+after), setOf(value)
		for _, c := range []struct {
			text string
			// left is the most that may remain: the surroundings, and a character shared at each edge.
			left int
		}{
			{base64.StdEncoding.EncodeToString(plain), around*4/3 + 4},
			{base64.RawURLEncoding.EncodeToString(plain), around*4/3 + 2},
			{wrapped(base64.StdEncoding.EncodeToString(plain), 76, "\n"), around*4/3 + 4},
			{wrapped(base64.StdEncoding.EncodeToString(plain), 64, "\r\n"), around*4/3 + 4},
			{wrapped(base64.StdEncoding.EncodeToString(plain), 60, `\n`), around*4/3 + 4},
			{wrapped(hex.EncodeToString(plain), 60, "\n"), around * 2},
			{wrapped(" "+fmt.Sprintf("% x", plain), 48, "\n"), around * 2},
		} {
			got := masked(set, c.text, sizes...)
			left := strings.NewReplacer(hidden, "", "\r", "", "\n", "", `\n`, "", " ", "").Replace(got)
			if !strings.Contains(got, hidden) || len(left) > c.left {
				t.Fatalf("%q became %q", c.text, got)
			}
		}
	})
}

func simplyMasked(text string, secrets ...string) (want string) {
	for i, covered := 0, 0; i < len(text); i++ {
		inside := i < covered
		for _, value := range secrets {
			if strings.HasPrefix(text[i:], value) {
				covered = max(covered, i+len(value))
			}
		}
		if i >= covered {
			want += text[i : i+1]
		} else if !inside {
			want += hidden
		}
	}
	return want
}

// A small alphabet makes values overlap, nest and nearly match all the time.
func TestAgreesWithASimpleSearchHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[xy]{4,9}`), 1, 4).Draw(t, "secrets")
		text := rapid.StringMatching(`[xy]{0,80}( [xy]{0,20}){0,3}`).Draw(t, "text")
		want := simplyMasked(text, secrets...)
		if got := masked(setOf(secrets...), text, chunkSizes.Draw(t, "sizes")...); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestValuesWithOneBeginningAreAllFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		family := rapid.SliceOfN(rapid.StringMatching(`key[-:%][ab +%\\é]{2,8}Q`), 2, 30).Draw(t, "family")
		set, sizes := setOf(family...), chunkSizes.Draw(t, "sizes")
		for _, value := range family {
			text := value + "," + url.QueryEscape(value) + "," + inASCIIJSON(value) + ",key-abab"
			if got := masked(set, text, sizes...); got != "§,§,§,key-abab" {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}

func FuzzCutsChangeNothing(f *testing.F) {
	f.Add(`a\%b'c`, `x a\\%25b'\''c YVwlYidj 615c25622763`, uint8(1))
	f.Add("é1", "é1 é12 %C3%A91", uint8(2))
	f.Add("s://u:p%ff%41@h", "p%ff%41 p\xffA", uint8(3))
	f.Fuzz(func(t *testing.T, value, text string, size uint8) {
		value = strings.ToValidUTF8(value, "?")
		set, text := setOf(value), text+" "+value+" "+text
		whole, cut := masked(set, text), masked(set, text, int(size)+1)
		if whole != cut {
			t.Fatalf("at once %q, in pieces %q", whole, cut)
		}
		if !secret.IsStock(strings.TrimSpace(value)) && !strings.Contains(whole, hidden) {
			t.Fatalf("nothing is masked in %q", whole)
		}
	})
}

func TestPartsOfAValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	first, second, password := randomValue(random, 64), randomValue(random, 20), randomValue(random, 12)
	const begin, end = "-----BEGIN SAMPLE-----", "-----END SAMPLE-----"
	block := strings.Join([]string{begin, first, second, end, ""}, "\n")
	address := func(login string) string { return "postgres://" + login + "@db.test/app" }
	for _, c := range []struct{ name, value, text, want string }{
		{"block", block, block, "§\n"},
		{"indented block", block, "  " + strings.ReplaceAll(block, "\n", "\n  "),
			"  " + begin + "\n  §\n  §\n  " + end + "\n  "},
		{"line of an escaped block", inJSON(block), "2: " + first, "2: §"},
		{"URL", address("app:" + password), address("app:"+password) + " app " + password, "§ app §"},
		{"decoded password", address("app:" + password + "%40%2F"), password + "@/ " + password + "%40%2f", "§ §"},
		{"unescaped password", address("app:" + password + "@/#x"), password + "@/#x", "§"},
		{"password in base64", address("app:" + password),
			base64.StdEncoding.EncodeToString([]byte("ap:" + password)), "YXA6§"},
		{"token as the user", address(second), second, "§"},
		{"no scheme", "app:" + password + "@tcp(db)/app", password, "§"},
		{"every letter escaped", "abcd", `"\u0061\u0062\u0063\u0064"`, `"\u00§"`},
		{"login alone", address("git"), "git", "git"},
		{"word", "harbour", "myharbour1", "my§1"},
		{"short", "ab", "ab, cab abs (ab) ab", "§, cab abs (§) §"},
		{"short with punctuation", "#1", "a#1 %231 #12", "a§ § #12"},
		{"blank", " ", "a b", "a b"},
	} {
		for _, size := range []int{1, 3, 1000} {
			if got := masked(setOf(c.value), c.text, size); got != c.want {
				t.Errorf("%s in chunks of %d: got %q, want %q", c.name, size, got, c.want)
			}
		}
	}
}

func fiftySecrets() []string {
	random := rand.New(rand.NewPCG(3, 4))
	values := make([]string, 50)
	for i := range values {
		values[i] = []string{"", "", "key_", "https://app:", "postgres://app:"}[i%5] + randomValue(random, 20+i)
		if i%5 >= 3 {
			values[i] += "@db.test/app"
		}
	}
	return values
}

func TestHoldsBackOnlyWhatCouldBeginAMatch(t *testing.T) {
	values := fiftySecrets()
	set := setOf(values...)
	shown := func(text string) string {
		var out strings.Builder
		_, _ = set.NewWriter(&out).Write([]byte(text))
		return out.String()
	}
	for c := '!'; c <= '~'; c++ {
		for _, text := range []string{"the server is ready and listens on port " + string(c) + "\n", string(c) + ": "} {
			if got := shown(text); got != text {
				t.Errorf("of %q only %q was written", text, got)
			}
		}
	}
	if got := shown("is " + values[0][:10]); got != "is " {
		t.Errorf("the start of a value gave %q", got)
	}
	if got := shown("is " + values[0]); got != "is "+hidden {
		t.Errorf("a whole value gave %q", got)
	}
}

func TestMemoryDoesNotGrowWithTheStream(t *testing.T) {
	w := setOf("aaaaaaaa", "aaaaaaaaaaab").NewWriter(io.Discard)
	_, _ = w.Write(bytes.Repeat([]byte("a"), 16*chunkSize))
	if size := cap(w.Buffer); size > 3*chunkSize {
		t.Errorf("the buffer grew to %d bytes", size)
	}
}

func TestAnotherWriterTakesOver(t *testing.T) {
	var out strings.Builder
	first, second := setOf("open sesame").NewWriter(&out), setOf("open sesame").NewWriter(&out)
	_, _ = first.Write([]byte("say open se"))
	second.State = first.State
	_, _ = second.Write([]byte("same!"))
	if _ = second.Close(); out.String() != "say §!" {
		t.Errorf("got %q", out.String())
	}
}

func BenchmarkNew(b *testing.B) {
	values := fiftySecrets()
	for b.Loop() {
		setOf(values...)
	}
}

func BenchmarkWrite(b *testing.B) {
	source, err := os.ReadFile("mask_test.go")
	if err != nil {
		b.Fatal(err)
	}
	values := fiftySecrets()
	noise := randomValue(rand.New(rand.NewPCG(5, 6)), 1<<20)
	const line = `10.0.0.7 [04/Jan/2027:10:00:18] "GET /key_list?id=61 HTTP/1.1" 200 5316 "https://app.test/posts" `
	for _, c := range [][2]string{
		{"source", string(source)},
		{"log", line + "\n"},
		{"base64", wrapped(noise, 76, "\n")},
		{"hex", wrapped(hex.EncodeToString([]byte(noise)), 60, "\n")},
		{"secret on every line", line + values[0] + "\n"},
	} {
		text := bytes.Repeat([]byte(c[1]), 1+4<<20/len(c[1]))
		b.Run(c[0], func(b *testing.B) {
			w := setOf(values...).NewWriter(io.Discard)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = w.Write(text)
			}
		})
	}
}

func TestColourCodesHideNothing(t *testing.T) {
	const value, on, off = "plum-harbor-31", "\x1b[01;31m\x1b[K", "\x1b[m\x1b[K"
	for from := range len(value) - 2 {
		text := "a" + on + "=" + off + value[:from] + on + value[from:from+2] + off + value[from+2:] + " end" + on
		for _, size := range []int{1, 3, 1000} {
			got, _ := output.WithoutColour(masked(setOf(value), text, size))
			if got != "a=§ end" {
				t.Fatalf("coloured from %d, in chunks of %d: %q", from, size, got)
			}
		}
	}
}

func TestStockWordsAndDoubledQuotes(t *testing.T) {
	set := setOf("postgres", "postgres://app:secret@db/app", `plum"harbor"31`)
	got := masked(set, `OWNER TO postgres; a secret; "plum""harbor""31"`, 5)
	if got != `OWNER TO postgres; a secret; "§"` {
		t.Error(got)
	}
}

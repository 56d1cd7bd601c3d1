package jsonwalk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPathsAndSpans(t *testing.T) {
	doc := `{"a":[1,{"b":"x\ny"}],"A":true,"a":"again"}`
	var got []string
	err := Walk([]byte(doc), func(path []Step, v Value) {
		if v.Kind != Key {
			got = append(got, fmt.Sprint(path, " ", doc[v.Start:v.End]))
		}
	})
	want := []string{
		`[{a -1} { 0}] 1`,
		`[{a -1} { 1} {b -1}] "x\ny"`,
		`[{a -1} { 1}] {"b":"x\ny"}`,
		`[{a -1}] [1,{"b":"x\ny"}]`,
		`[{A -1}] true`,
		`[{a -1}] "again"`,
		`[] ` + doc,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

// FuzzWalk holds Walk to encoding/json: the same documents are valid, with the same strings.
func FuzzWalk(f *testing.F) {
	for _, seed := range []string{
		``, `{}`, `"é\u00e9\ud83d\ude00\ud83d\u0041\udc00"`, `{"a":"b\\","c":["d\"e",1e3,null]}`, `{"a":}`, `[1 2]`,
		`{"a" "b"}`, `"0123456789\t0123456789\x"`, "\"a\nb\"", `"\u+123"`, `[}`, `,`, `]`, `"abc\`, `{"a":1}{}`,
		strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1),
	} {
		f.Add([]byte(seed))
	}
	// Long strings are decoded in blocks, so put each kind of byte at each place in one.
	for _, piece := range []string{`\n`, `\\\"`, `\"#`, `\\]`, `\u00e9`, "é", `\x`, "\n", `","`} {
		for at := range 2 * blockSize {
			f.Add([]byte(`["\t` + strings.Repeat("a", at) + piece + strings.Repeat(`bcd\t`, 80) + `"]`))
		}
	}
	f.Fuzz(func(t *testing.T, doc []byte) {
		var got []string
		err := Walk(doc, func(_ []Step, v Value) {
			if v.Kind == Key || v.Kind == String {
				got = append(got, v.Text)
			}
		})
		if valid := json.Valid(doc); valid != (err == nil) {
			t.Fatalf("json.Valid is %v, Walk returned %v", valid, err)
		}
		if err != nil || !utf8.Valid(doc) {
			return
		}
		var want []string
		tokens := json.NewDecoder(bytes.NewReader(doc))
		tokens.UseNumber()
		for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
			if text, ok := token.(string); ok {
				want = append(want, text)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

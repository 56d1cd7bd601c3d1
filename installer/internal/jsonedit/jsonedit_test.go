package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
)

func mustParse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := CommentsAndTrailingCommas.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return doc
}

// An addition is laid out as its file is, and removing it gives the file back.
func TestAddThenRemove(t *testing.T) {
	for name, c := range map[string]struct{ start, added string }{
		"spelling": {
			`{"z":1.0e2,	"\u0061":"<\/é", "e":[ ]}`,
			`{"z":1.0e2,	"\u0061":"<\/é", "e":[ ],` + "\n  \"n\": [\n    1\n  ]}",
		},
		"empty": {"{}\n", "{\n  \"n\": [\n    1\n  ]\n}\n"},
		"tabs":  {"{\n\t\"a\": 1\n}", "{\n\t\"a\": 1,\n\t\"n\": [\n\t\t1\n\t]\n}"},
		"BOM and CRLF": {
			"\uFEFF{\r\n \"a\": \"caf\xe9\"\r\n}\r\n",
			"\uFEFF{\r\n \"a\": \"caf\xe9\",\r\n \"n\": [\r\n  1\r\n ]\r\n}\r\n",
		},
		"comments": {
			"// top\n{\n \"a\": /* in, */ 1 // after\n // last\n} // end",
			"// top\n{\n \"a\": /* in, */ 1, // after\n // last\n \"n\": [\n  1\n ]\n} // end",
		},
		"only a comment": {"{\n  // none\n}", "{\n  // none\n  \"n\": [\n    1\n  ]\n}"},
		"trailing comma": {"{\n \"a\": 1, // one\n}", "{\n \"a\": 1, // one\n \"n\": [\n  1\n ],\n}"},
	} {
		doc := mustParse(t, c.start)
		doc.Root.Set("n", From([]int{1}))
		added := string(doc.Bytes())
		doc = mustParse(t, added)
		doc.Root.Prune(doc.Root.Get("n").Items()[0])
		if removed := string(doc.Bytes()); added != c.added || removed != c.start {
			t.Errorf("%s: got %q, and then %q", name, added, removed)
		}
	}
}

func TestAFileWithNoValueGetsOne(t *testing.T) {
	for start, want := range map[string]string{
		"": "{}\n", " \n": "{}\n", "\uFEFF": "\uFEFF{}\n", "// a": "// a\n{}\n",
	} {
		if got := string(mustParse(t, start).Bytes()); got != want {
			t.Errorf("%q became %q", start, got)
		}
	}
}

func TestCommentsWithoutTrailingCommas(t *testing.T) {
	if _, err := Comments.Parse([]byte("{\"a\": [1 /* , */] // ,\n}")); err != nil {
		t.Error(err)
	}
	_, err := Comments.Parse([]byte(`{"a": [1,]}`))
	if err == nil || !strings.HasPrefix(err.Error(), "line 1, column 9") {
		t.Errorf("got %v", err)
	}
}

// FuzzEdit removes and adds values anywhere. The text must then say what the tree does, and keep the comments.
func FuzzEdit(f *testing.F) {
	f.Add("{ //A\n\"a\" /*B*/ : 1 /*C*/ , //D\n \"b\":2, \"c\":3 //E\n}", uint64(0b011))
	f.Add("{\"a\":[1, //A\n2,3,], \"b\":{/**/}}", uint64(0xb5a7))
	f.Fuzz(func(t *testing.T, text string, choices uint64) {
		doc, err := CommentsAndTrailingCommas.Parse([]byte(text))
		if err != nil {
			return
		}
		choose := func() bool { choices >>= 1; return choices&1 == 1 }
		lossless := true
		var edit func(v *Value)
		edit = func(v *Value) {
			v.children = slices.DeleteFunc(v.children, func(c child) bool {
				edit(c.value)
				doomed := choose()
				lossless = lossless && (!doomed || c.value.end == 0)
				return doomed
			})
			if v.kind == Array && choose() {
				v.Append(From([]int{1}))
			} else if v.kind == Object && v.Get("new") == nil && choose() {
				v.Set("new", From(1))
			}
		}
		edit(doc.Root)
		out := string(doc.Bytes())
		if again := mustParse(t, out); !bytes.Equal(again.Root.Compact(), doc.Root.Compact()) {
			t.Fatalf("%q does not say %s", out, doc.Root.Compact())
		}
		if lossless && commentsOf(out) != commentsOf(text) {
			t.Fatalf("%q lost a comment of %q", out, text)
		}
	})
}

// commentsOf returns the letters and slashes of a text's comments.
func commentsOf(text string) (letters string) {
	for i, c := range jsonc.ToJSON([]byte(text))[:len(text)] {
		if c != text[i] && text[i] > ',' {
			letters += text[i : i+1]
		}
	}
	return letters
}

func TestErrorsGiveThePlaceAndQuoteNothing(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}"
	for in, want := range map[string]string{
		"{\n  \"a\": 1,\n}":        "line 3, column 1: not valid JSON: a comma stands before this closing bracket",
		"{\r\n  // note\r\n}":      "line 2, column 3: not valid JSON: comments are not allowed",
		"\uFEFF{\"é\": hunter2}":   "line 1, column 7: not valid JSON",
		`{"a":}`:                   "line 1, column 6: not valid JSON",
		`{"a": "b`:                 "line 1, column 9: not valid JSON: the file ends early",
		`{} {}`:                    "line 1, column 4: not valid JSON",
		"\xff\xfe{\x00}\x00":       "line 1, column 1: not valid JSON: the file is not saved as UTF-8",
		"\n[]":                     "line 2, column 1: the file's content must be an object, not an array",
		deep:                       "line 1, column 206: nested more than 200 deep",
		strings.Repeat("[", 1<<20): "line 1, column 10001: not valid JSON",
	} {
		if _, err := Parse([]byte(in)); err == nil || err.Error() != want {
			t.Errorf("%.30q: got %v, want %s", in, err, want)
		}
	}
}

func TestRepeatedKeys(t *testing.T) {
	doc := mustParse(t, `{"x":[{"a":1,"A":2,"\u0061":3}]}`)
	if err := doc.CheckUniqueKeys(); err == nil || !strings.HasPrefix(err.Error(), "line 1, column 20: duplicate key") {
		t.Errorf("got %v", err)
	}
	inner := doc.Root.Get("x").Items()[0]
	if members := inner.Members(); As[int](inner.Get("a")) != 3 || len(members) != 2 || As[int](members[0].Value) != 3 {
		t.Error("the last of two members with one key must count")
	}
}

func TestPruneRemovesOnlyWhatItEmpties(t *testing.T) {
	root := mustParse(t, `{"a":{"b":[1]},"c":{"d":[],"e":2},"f":{}}`).Root
	root.Prune(root.Get("a", "b").Items()[0], root.Get("c", "e"))
	if got := string(root.Compact()); got != `{"c":{"d":[]},"f":{}}` {
		t.Error(got)
	}
}

// FuzzParse holds the editor to encoding/json: it accepts the same objects, and changes nothing.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,true,null,{"b\"":"\\"}],"c":-1.5E+3}`, "\uFEFF{\r\n}", `{"a":}`,
		`{"x":"},","a":{"z":[{}],"b":{"k":1},"y":2},"w":3}`, `{"a":1,"a":2}`, "7", "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		text := bytes.TrimPrefix(content, []byte(byteOrderMark))
		var want bytes.Buffer
		if len(bytes.Trim(text, whiteSpace)) == 0 {
			text = []byte("{}")
		}
		isObject := json.Compact(&want, text) == nil && want.Bytes()[0] == '{'
		doc, err := Parse(content)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") || isObject && !strings.Contains(err.Error(), "nested") {
				t.Fatalf("wrong refusal: %v", err)
			}
			return
		}
		again := mustParse(t, string(doc.Bytes()))
		if !isObject || !bytes.Equal(again.Root.Compact(), want.Bytes()) {
			t.Fatalf("got %s, want %s", again.Root.Compact(), want.Bytes())
		}
		var members map[string]json.RawMessage
		if err := json.Unmarshal(want.Bytes(), &members); err != nil {
			t.Fatal(err)
		}
		for key, value := range members {
			if got := doc.Root.Get(key).Compact(); utf8.Valid(text) && !bytes.Equal(got, value) {
				t.Fatalf("%q is %s, want %s", key, got, value)
			}
			for _, path := range [][]string{{key}, {key, "b"}} {
				part, err := Parse(content, path, []string{"c", "d"})
				if err != nil {
					t.Fatal(err)
				}
				same := bytes.Equal(part.Root.Get(path...).Compact(), doc.Root.Get(path...).Compact())
				if !same || len(part.Root.Members()) > 2 {
					t.Fatalf("%q alone is %s", path, part.Root.Compact())
				}
			}
		}
	})
}

func TestAContainerThatHoldsACommentOutlivesWhatWasAdded(t *testing.T) {
	for _, start := range []string{
		"{\n  \"a\": {\n    // \"off\": {}\n  }\n}\n",
		"{\r\n\t\"a\": { // why\r\n\t},\r\n}\r\n",
		"{\n  \"a\": {\n    /* \"off\": {} */\n  },\n  \"url\": \"a/b\"\n}",
	} {
		doc := mustParse(t, start)
		doc.Root.Get("a").Ensure("x/y", Array).Append(From("/bin/ov"))
		doc = mustParse(t, string(doc.Bytes()))
		doc.Root.Prune(doc.Root.Get("a", "x/y").Items()[0])
		if got := string(doc.Bytes()); got != start {
			t.Errorf("%q became %q", start, got)
		}
	}
}

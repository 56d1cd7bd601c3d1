package tomledit

import (
	"reflect"
	"strings"
	"testing"
)

func edited(t *testing.T, text string, edit func(*Document)) string {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	edit(doc)
	content, err := doc.Bytes()
	if err != nil {
		t.Fatalf("%q became %q: %v", text, doc.text, err)
	}
	return string(content)
}

func TestSetThenDelete(t *testing.T) {
	for name, c := range map[string]struct{ start, set string }{
		"empty":        {"", "[a.b]\nk = 1 # ours\n"},
		"no last line": {"x = 1 # note", "x = 1 # note\n\n[a.b]\nk = 1 # ours"},
		"BOM and CRLF": {"\uFEFFx = 1\r\n", "\uFEFFx = 1\r\n\r\n[a.b]\r\nk = 1 # ours\r\n"},
		"its table": {
			"[ a . 'b' ] # h\nx = [\n1,\n] # x\n\n# next\n[c]\n",
			"[ a . 'b' ] # h\nx = [\n1,\n] # x\nk = 1 # ours\n\n# next\n[c]\n",
		},
		"dotted keys":          {"a.b.x = 1\ny = 2\n", "a.b.x = 1\na.b.k = 1 # ours\ny = 2\n"},
		"inline table":         {"[a]\nb = { x = 1 }\n", "[a]\nb = { x = 1, k = 1 } # ours\n"},
		"inline above":         {"a = { c = { x = 1 } }\n", "a = {b.k = 1, c = { x = 1 } } # ours\n"},
		"empty inline":         {"a = {}\n", "a = {b.k = 1} # ours\n"},
		"a header in a string": {"s = '''\n[a.b]\n'''\n", "s = '''\n[a.b]\n'''\n\n[a.b]\nk = 1 # ours\n"},
	} {
		set := edited(t, c.start, func(d *Document) { d.Set([]string{"a", "b", "k"}, 1, "# ours") })
		deleted := edited(t, set, func(d *Document) {
			d.TakeComment([]string{"a", "b", "k"}, "# ours")
			d.Delete("a", "b", "k")
		})
		if set != c.set || deleted != c.start {
			t.Errorf("%s: got %q, and then %q", name, set, deleted)
		}
	}
}

func TestDeleteTakesTablesBelowAndLeavesComments(t *testing.T) {
	const start = "[a.b]\nk = 1\n# mine\n\n[a.bb]\nk = 2\n\n[a.b.env]\nA = { x = 1 }\n"
	if got := edited(t, start, func(d *Document) { d.Delete("a", "b") }); got != "# mine\n\n[a.bb]\nk = 2\n" {
		t.Errorf("got %q", got)
	}
}

func TestErrorsGiveThePlaceAndQuoteNothing(t *testing.T) {
	_, err := Parse([]byte("a = 1\nkey = hunter2\n"))
	if err == nil || !strings.HasPrefix(err.Error(), "line 2, column 7") || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v", err)
	}
}

// FuzzEdit holds the editor to the decoder: an edit changes its key, and nothing else.
func FuzzEdit(f *testing.F) {
	f.Add("x = 1\n[a]\nb = { k = 2, y = 3 }\nc = 4", "/it's \"x\"\x7f,\n\t")
	f.Add("a.b.y = 1 # c\r\n[[z]]\r\n[a.b.t]", "")
	f.Fuzz(func(t *testing.T, start, value string) {
		decode := func(text string) (all, inner map[string]any) {
			_ = Decode([]byte(text), &all)
			if all == nil {
				all = map[string]any{}
			}
			inner = all
			for _, key := range []string{"a", "b"} {
				if inner[key] == nil && inner != nil {
					inner[key] = map[string]any{}
				}
				inner, _ = inner[key].(map[string]any)
			}
			return all, inner
		}
		want, table := decode(start)
		_, err := Parse([]byte(start))
		_, isTable := table["k"].(map[string]any)
		_, isList := table["k"].([]any)
		if err != nil || table == nil || strings.Contains(start, "nan") {
			return
		}
		if value = strings.ToValidUTF8(value, ""); !isTable && !isList {
			table["k"] = []any{value}
			start = edited(t, start, func(d *Document) { d.Set([]string{"a", "b", "k"}, table["k"], "# c") })
			if got, _ := decode(start); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q does not say %v", start, want)
			}
		}
		clear(table)
		deleted := edited(t, start, func(d *Document) { d.Delete("a", "b") })
		if got, _ := decode(deleted); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q", start, deleted)
		}
	})
}

func TestAMarkedKeyGoesWithoutTheUsersComments(t *testing.T) {
	keys := []string{"features", "tty"}
	for _, start := range []string{
		"[features]\n# off = true\n",
		"[features] # mine\r\n\r\n[x]\r\na = 1\r\n",
		"features = { a = true }\n",
		"features = { a = true } # mine\r\nb = 1",
		"features = {}",
		"a = 1\n",
	} {
		doc, err := Parse([]byte(start))
		if err != nil {
			t.Fatal(err)
		}
		doc.Set(keys, false, "# ours")
		if doc.TakeComment(keys, "# other") || !doc.TakeComment(keys, "# ours") {
			t.Errorf("%q: the comment is not told from another", start)
		}
		doc.Delete(keys...)
		if got, err := doc.Bytes(); err != nil || string(got) != start {
			t.Errorf("%q became %q: %v", start, got, err)
		}
	}
}

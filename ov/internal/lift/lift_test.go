package lift

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

func lifted(t *testing.T, name, text string, line int) (string, error) {
	t.Helper()
	at := event.Place{Home: dirs.Home(t.TempDir()), Dir: t.TempDir()}.In("")
	if err := os.WriteFile(filepath.Join(at.Dir, name), []byte("\n"+text+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return Value(at, Request{File: name, Line: line + 1})
}

func TestAValueIsWhatItsProgramReads(t *testing.T) {
	token, password := sample.Value(sample.GitHub, 1), sample.Expand("{alnum 20}", 2)
	address := "postgres://app:" + password + "@db.internal:5432/shop?ssl=true"
	body := []string{sample.Expand("{base64 64}", 3), sample.Expand("{base64 63}+", 4), sample.Expand("{base64 64}", 5)}
	key := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Join(body, "\n") + "\n-----END PRIVATE KEY-----"
	quotedKey, _ := json.Marshal(key + "\n")
	for _, c := range []struct{ file, text, want string }{
		{"a.js", "  token: '" + token + "', // it's mine\r", token},
		{"a.js", `headers = {"Authorization": "Bearer ` + token + `"}`, token},
		{"a.js", `const url = "` + address + `";`, address},
		{"a.js", "const url = `postgres://app:" + password + "@${host}/shop`;", password},
		{"a.js", `password: 'it\'s-` + password + `',`, "it's-" + password},
		{"a.yml", "url: " + address + " # main", address},
		{"a.yml", `password: 'a\n` + password + `'`, `a\n` + password},
		{"a.sh", "export URL=" + address, address},
		{"a.xml", "<url>" + address + "</url>", address},
		{"Web.config", `<add cs="Server=db;User Id=sa;Password=Yak&amp;Lime88;"/>`, "Yak&Lime88"},
		{"a.xml", "<house>fish &amp; chips</house>", "fish & chips"},
		{"a.properties", `db.password=Walrus\:77x`, "Walrus:77x"},
		{"a.py", `HOUSE = "quince ladder",`, "quince ladder"},
		{".env", `A="two words" # c`, "two words"},
		{"a.json", `{"private_key": ` + string(quotedKey) + "}", key + "\n"},
		{"a.yml", "  " + strings.ReplaceAll(key, "\n", "\r\n  "), key},
		{"a.js", `k = "` + strings.ReplaceAll(key, "\n", "\\n\" +\n  \"") + `";`, key},
		{"a.go", "const k = `" + key + "`", key},
	} {
		if got, err := lifted(t, c.file, c.text, 1); got != c.want {
			t.Errorf("%s: got %q, %v", c.text, got, err)
		}
	}
}

func TestErrorsNameTheCauseAndNoText(t *testing.T) {
	first, second := sample.Value(sample.GitHub, 1), sample.Value(sample.GitHub, 2)
	text := "f('" + first + "', '" + second + "')\nsesame"
	for line, want := range map[int]string{1: "more than one", 2: "no secret", 9: "no line 10", -1: "either the line"} {
		_, err := lifted(t, "a.js", text, line)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), first) {
			t.Errorf("line %d: got %v", line, err)
		}
	}
}

package scan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// The fixture's digest was made with another implementation of scrypt.
func TestStoredBaselineOpensHoweverItIsSaved(t *testing.T) {
	fixture, err := os.ReadFile("testdata/baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	plain := string(fixture)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, content := range []string{plain, wide, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
		root := realPath(t.TempDir())
		if err := os.WriteFile(filepath.Join(root, BaselineName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		b, err := Baselines{}.Open(root, root)
		if err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(root, "src", "key.txt")
		findings := []Finding{{File: file, Line: 1}, {File: file, Line: 9}}
		fresh := b.newAmong(findings, []string{"first\r\nsecond", "another"})
		if len(fresh) != 1 || fresh[0].Line != 9 {
			t.Errorf("new findings: %v", fresh)
		}
	}
}

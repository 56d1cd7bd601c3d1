package main

import (
	"crypto/sha256"
	_ "embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

//go:embed packages.txt
var packageList string

// maxFileSize leaves out bundles and data dumps, which no agent writes.
const maxFileSize = 256 << 10

// records returns the lines of an embedded list, less blank ones and those that start with "# ".
func records(list string) []string {
	var lines []string
	for line := range strings.Lines(list) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
			lines = append(lines, line)
		}
	}
	return lines
}

// ordinaryFiles visits each distinct text file of the listed packages, which it fetches if need be.
func ordinaryFiles(visit func(c testCase, text string) error) error {
	seen := map[[sha256.Size]byte]bool{}
	for _, record := range records(packageList) {
		words := strings.Fields(record)
		dir, err := fetch(words[1], words[2])
		if err != nil {
			return err
		}
		err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			text, sum := string(content), sha256.Sum256(content)
			isText := text != "" && utf8.ValidString(text) && !strings.Contains(text, "\x00")
			if err != nil || !isText || len(text) > maxFileSize || seen[sum] {
				return err
			}
			seen[sum] = true
			return visit(testCase{Row: ordinary, HeldOut: words[0] == "held-out", Origin: path}, text)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func fetch(registry, spec string) (string, error) {
	switch registry {
	case "go":
		return toolcache.GoModule(spec)
	case "npm":
		return toolcache.NPMPackage(spec)
	}
	return toolcache.Output("", nil, "go", "env", spec)
}

package mcpsource

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

// File is one file of a package. Its path is relative to the package's root and uses slashes.
type File struct{ Path, Text string }

// Wanted reports whether Scan has a use for the file at this path, so that the rest need not be loaded.
func Wanted(name string) bool {
	base := strings.ToLower(path.Base(name))
	if words.Like(base, "*-lock.json *-lock.yaml npm-shrinkwrap.json *.d.ts *.d.mts *.d.cts") {
		return false
	}
	switch path.Ext(base) {
	case "", ".json", ".sh", ".pth", ".toml", ".yaml", ".yml", ".txt", ".md", ".rst", ".env", ".npmrc", ".pem",
		".key":
		return true
	}
	return File{Path: name}.language() != 0
}

// IsCode reports whether the file is in a language that Scan reads, by its name or its first line.
func (f File) IsCode() bool { return f.language() != 0 }

func (f File) language() syntax.Language {
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".js", ".mjs", ".cjs", ".jsx":
		return syntax.JavaScript
	case ".ts", ".mts", ".cts", ".tsx":
		return syntax.TypeScript
	case ".py":
		return syntax.Python
	}
	switch first, _, _ := strings.Cut(f.Text, "\n"); {
	case !strings.HasPrefix(first, "#!"):
	case strings.Contains(first, "python") || strings.Contains(first, "uv run"):
		return syntax.Python
	case strings.Contains(first, "node") || strings.Contains(first, "bun") || strings.Contains(first, "deno"):
		return syntax.JavaScript
	}
	return 0
}

// mayDescribeTools reports whether the file is JSON from which the code may take descriptions.
func (f File) mayDescribeTools() bool {
	return path.Ext(f.Path) == ".json" && path.Base(f.Path) != manifestName && strings.Contains(f.Text, `"description"`)
}

// aside reports whether a path is among the tests, examples or documents, which run only if the server imports them.
func aside(name string) bool {
	const patterns = "test tests __tests__ __mocks__ spec fixtures testdata example examples docs evals conftest.py " +
		"*.test.* *.spec.* test_* *_test.py"
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		if words.Like(part, patterns) {
			return true
		}
	}
	return false
}

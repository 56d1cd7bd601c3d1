package sensitive

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// SourceCode is a quick test for the commonest files that are never credential files.
func SourceCode(file string) bool {
	switch path.Ext(file) {
	case ".go", ".py", ".js", ".jsx", ".ts", ".tsx", ".rs", ".java", ".kt", ".rb", ".php", ".c", ".h", ".cpp", ".cs",
		".md", ".html", ".css":
		return true
	}
	return false
}

// Template reports whether a file is named as the example of a credential file, such as .env.example.
func Template(file string) bool {
	dir, name := path.Split(strings.ToLower(file))
	if SourceCode(name) || !harmless(name) {
		return false
	}
	marksExample := func(part string) bool { return words.Among(part, harmlessParts) }
	parts := slices.DeleteFunc(strings.Split(name, "."), marksExample)
	return Dotenv(name) || strings.HasPrefix(name, "env.") || CredentialOdds(dir+strings.Join(parts, ".")) > Unlikely
}

package guard

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
)

const (
	credentialFileLine = "credential-file"
	// maxResolved bounds the plain names whose links are followed.
	maxResolved = 16
)

// credentialLines returns the values on the lines of credential files that a search or a diff put in text.
func (c *Call) credentialLines(text string) []secret.Finding {
	searched, unattributed := output.Search{
		Source:           c.source(c.Effects().Searches()),
		Revisions:        slices.ContainsFunc(c.Effects().Commands, func(command effect.Command) bool { return command.Program == "git" }),
		IsCredentialFile: c.namesCredentialFile,
	}.Values(text)
	findings := byOrigin(credentialFileLine, append(output.DiffValues(text, c.namesCredentialFile), searched...)...)
	if unattributed {
		findings = append(findings, c.unattributedLines(text)...)
	}
	return findings
}

// namesCredentialFile judges a path that a command printed, which is relative to one of several directories.
func (c *Call) namesCredentialFile(path string) bool {
	switch filepath.Ext(path) {
	case ".go", ".py", ".js", ".jsx", ".ts", ".tsx", ".rs", ".java", ".kt", ".rb", ".php", ".c", ".h", ".cpp", ".cs", ".md", ".html", ".css":
		if c.ExtraCredentialFile == nil {
			return false // Most of what a search lists is source code.
		}
	}
	return remembered(&c.printedPaths, path, func() bool {
		// Following each name's links costs more than the scan, so in a long list a plain name is taken at its word.
		if len(c.printedPaths) >= maxResolved && c.ExtraCredentialFile == nil && sensitive.CredentialOdds(filepath.Join(c.Dir, path)) == sensitive.Unlikely {
			return false
		}
		// A name with spaces or quotes may be a sentence that ends in ".env".
		is := func(file string) bool {
			return c.IsCredentialFile(file) && (!strings.ContainsAny(filepath.Base(path), " \t\"'`(") || c.exists(file))
		}
		if filepath.IsAbs(path) {
			return is(filepath.Clean(path))
		}
		dirs := []string{c.Dir, c.Project}
		for _, command := range c.Effects().Commands {
			dirs = append(dirs, command.Dir)
		}
		slices.Sort(dirs)
		return slices.ContainsFunc(slices.Compact(dirs), func(dir string) bool { return is(filepath.Join(dir, path)) })
	})
}

// unattributedLines covers a search that does not name its files, by looking for the lines of the credential files that it read.
func (c *Call) unattributedLines(text string) []secret.Finding {
	const bareLength = 12 // A shorter value may be an everyday word, so it needs its line around it.
	lines := map[string]bool{}
	var bare knownValues
	for path := range c.searchedCredentialFiles() {
		content, _ := readLines(path, 0, 0, maxCredentialFile)
		for _, line := range output.Lines(content) {
			lines[line] = true
			_, value := output.SplitAssignment(line)
			if value = strings.Trim(value, `"', `); len(value) >= bareLength {
				bare.add(value, credentialFileLine)
			}
		}
	}
	only := c.searchesOnlyCredentials()
	if len(lines) == 0 && !only {
		return nil
	}
	spans := output.UnattributedValues(text, func(line string) bool { return lines[line] || only && output.Assigns(line) })
	return append(byOrigin(credentialFileLine, spans...), bare.in(text)...)
}

// searchesOnlyCredentials reports whether all that the call shows was picked out of credential files.
func (c *Call) searchesOnlyCredentials() bool {
	return len(c.Effects().Commands) <= 1 && !slices.ContainsFunc(c.Effects().Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Show && (e.From.Origin != effect.File || !c.IsCredentialFile(e.From.Name))
	})
}

// The bounds of the look for credential files in a searched tree.
const (
	maxCredentialFile = 256 << 10
	maxWalked         = 500
)

// searchedCredentialFiles yields the credential files that the call searched, nearest to each tree's root first.
func (c *Call) searchedCredentialFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		var dirs []string
		for _, e := range c.Effects().Effects {
			if e.Kind != effect.Show || !e.From.Searched || e.From.Machine != effect.Local {
				continue
			}
			if e.From.Tree {
				dirs = append(dirs, e.From.Name)
			}
			if c.IsCredentialFile(e.From.Name) && !yield(e.From.Name) {
				return
			}
		}
		for file, entry := range c.filesBelow(dirs, maxWalked, func(name string) bool { return name != "node_modules" }) {
			if entry.Type().IsRegular() && c.IsCredentialFile(file) && !yield(file) {
				return
			}
		}
	}
}

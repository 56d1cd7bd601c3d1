package redact

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/mask"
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
func (o *Output) credentialLines(text string) []secret.Finding {
	searched, unattributed := output.Search{
		Source:           o.source(o.Effects().Searches()),
		Revisions:        o.Runs("git"),
		IsCredentialFile: o.namesCredentialFile,
	}.Values(text)
	findings := byOrigin(credentialFileLine, append(output.DiffValues(text, o.namesCredentialFile), searched...)...)
	if unattributed {
		findings = append(findings, o.unattributedLines(text)...)
	}
	return slices.Concat(findings, o.formerLines(text), o.editedLines(text))
}

// namesCredentialFile judges a path that a command printed.
func (o *Output) namesCredentialFile(path string) bool {
	// Most of what a search lists is source code.
	if !o.Credentials.Extended() && sensitive.SourceCode(path) {
		return false
	}
	is, known := o.printedPaths[path]
	if !known {
		is = o.findsCredentialFile(path)
		if o.printedPaths == nil {
			o.printedPaths = map[string]bool{}
		}
		o.printedPaths[path] = is
	}
	return is
}

// findsCredentialFile tries a printed path from each directory that it may be relative to.
func (o *Output) findsCredentialFile(path string) bool {
	// Following each name's links costs more than the scan, so in a long list a plain name is taken at its word.
	longList := len(o.printedPaths) >= maxResolved && !o.Credentials.Extended()
	if longList && sensitive.CredentialOdds(filepath.Join(o.Dir, path)) == sensitive.Unlikely {
		return false
	}
	// A name with spaces or quotes may be a sentence that ends in ".env".
	plainName := !strings.ContainsAny(filepath.Base(path), " \t\"'`(")
	is := func(file string) bool { return o.Credentials.Is(file) && (plainName || o.Disk.Exists(file)) }
	if filepath.IsAbs(path) {
		return is(filepath.Clean(path))
	}
	dirs := []string{o.Dir, o.Project}
	for _, command := range o.Effects().Commands {
		dirs = append(dirs, command.Dir)
	}
	slices.Sort(dirs)
	return slices.ContainsFunc(slices.Compact(dirs), func(dir string) bool { return is(filepath.Join(dir, path)) })
}

// unattributedLines covers a search that does not name its files,
// by looking for the lines of the credential files that it read.
func (o *Output) unattributedLines(text string) []secret.Finding {
	const bareLength = 12 // A shorter value may be an everyday word, so it needs its line around it.
	lines := map[string]bool{}
	var bare []mask.Secret
	for path := range o.searchedCredentialFiles() {
		content, _ := o.Disk.Lines(path, 0, 0, maxCredentialFile)
		for _, line := range output.Lines(content) {
			lines[line] = true
			_, value := output.SplitAssignment(line)
			if value = strings.Trim(value, `"', `); len(value) >= bareLength {
				bare = append(bare, mask.Secret{Value: value})
			}
		}
	}
	only := o.searchesOnlyCredentials()
	if len(lines) == 0 && !only {
		return nil
	}
	fromFile := func(line string) bool { return lines[line] || only && output.Assigns(line) }
	spans := output.UnattributedValues(text, fromFile)
	for _, match := range mask.New(bare).Find(text) {
		spans = append(spans, output.Span{Start: match.Start, End: match.End})
	}
	return byOrigin(credentialFileLine, spans...)
}

// searchesOnlyCredentials reports whether all that the call shows was picked out of credential files.
func (o *Output) searchesOnlyCredentials() bool {
	return len(o.Effects().Commands) <= 1 && !slices.ContainsFunc(o.Effects().Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Show && (e.From.Origin != effect.File || !o.Credentials.Is(e.From.Name))
	})
}

// The bounds of the look for credential files in a searched tree.
const (
	maxCredentialFile = 256 << 10
	maxWalked         = 500
)

// searchedCredentialFiles yields the credential files that the call searched, nearest to each tree's root first.
func (o *Output) searchedCredentialFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		var dirs []string
		for _, e := range o.Effects().Effects {
			if e.Kind != effect.Show || !e.From.Searched || e.From.Machine != effect.Local {
				continue
			}
			if e.From.Tree {
				dirs = append(dirs, e.From.Name)
			}
			if o.Credentials.Is(e.From.Name) && !yield(e.From.Name) {
				return
			}
		}
		enter := func(name string) bool { return name != "node_modules" }
		for file, entry := range o.Disk.FilesBelow(dirs, maxWalked, enter) {
			if entry.Type().IsRegular() && o.Credentials.Is(file) && !yield(file) {
				return
			}
		}
	}
}

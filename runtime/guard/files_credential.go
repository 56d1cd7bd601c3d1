package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// IsCredentialFile reports whether showing the file at an absolute path would show a credential.
// It follows links, and decides an ambiguous name by a bounded look at the content.
func (c *Call) IsCredentialFile(file string) bool {
	odds := c.credentialOdds(file)
	if odds == sensitive.Unlikely {
		return false
	}
	if info := c.disk().Stat(file); info != nil && info.IsDir() {
		return false // such as a virtualenv named .env
	}
	if strings.Contains(file, effect.Unknown) {
		return odds >= sensitive.Likely
	}
	return odds == sensitive.Certain || sensitive.HoldsCredential(file, c.disk().Head(file, sensitive.LookLimit))
}

// credentialOdds judges a path by its name and by the name of what it links to. It reads no content.
func (c *Call) credentialOdds(file string) sensitive.Odds {
	actual := c.disk().Resolve(file)
	if c.ExtraCredentialFile != nil && (c.ExtraCredentialFile(file) || actual != file && c.ExtraCredentialFile(actual)) {
		return sensitive.Certain
	}
	if actual == file {
		return sensitive.CredentialOdds(file)
	}
	return max(sensitive.CredentialOdds(file), sensitive.CredentialOdds(actual))
}

// namedAsCredential is IsCredentialFile for a file that is about to be changed, and so may not be read.
func (c *Call) namedAsCredential(file string) bool { return c.credentialOdds(file) >= sensitive.Likely }

// reach says how much of a tree counts as taken with it.
type reach bool

const (
	// aimedAt counts only what the command singles out; everyFile also counts what it sweeps up.
	aimedAt   reach = false
	everyFile reach = true
)

// holdsCredential reports whether data comes from a credential file.
func (c *Call) holdsCredential(from effect.Source, r reach) bool {
	switch {
	case from.Origin != effect.File:
		return false
	case from.Machine != effect.Local:
		return sensitive.CredentialOdds(from.Name) >= sensitive.Likely || from.Tree && sensitive.LoginFolder(from.Name)
	case !from.Tree && from.Matching == "" || c.isFile(from.Name):
		return c.IsCredentialFile(from.Name)
	}
	globs := globChoices(from.Matching)
	named := sensitive.Unlikely
	for _, glob := range globs {
		if sample := strings.ReplaceAll(strings.Trim(glob, "*"), "*", "x"); sample != "" {
			named = max(named, sensitive.CredentialOdds(path.Join(from.Name, sample)))
		}
	}
	login := sensitive.LoginFolder(from.Name) || sensitive.LoginFolder(c.disk().Resolve(from.Name)) ||
		c.ExtraCredentialFile != nil && c.ExtraCredentialFile(from.Name)
	if !login && named == sensitive.Unlikely && r == aimedAt {
		return false
	}
	matched, found := c.findCredential(from.Name, globs, from.Tree, c.IsCredentialFile)
	return found || !matched && (named == sensitive.Certain || login && from.Matching == "")
}

// globChoices spells out the alternatives of a glob for file names, such as **/*.{yml,env}.
func globChoices(glob string) []string {
	if glob == "" {
		return []string{"*"}
	}
	before, rest, braces := strings.Cut(glob, "{")
	choices, after, _ := strings.Cut(rest, "}")
	if !braces {
		before, choices = "", strings.ReplaceAll(glob, " ", ",")
	}
	var globs []string
	for choice := range strings.SplitSeq(choices, ",") {
		if globs = append(globs, path.Base(before+choice+after)); len(globs) == 32 {
			break
		}
	}
	return globs
}

// findCredential looks, nearest first and within a bound, for files below dir whose names match a glob.
func (c *Call) findCredential(dir string, globs []string, deep bool, isCredential func(string) bool) (matched, found bool) {
	enter := func(name string) bool { return deep && !location.GeneratedPattern(name) }
	for file, entry := range c.filesBelow([]string{dir}, mostEntries, enter) {
		if slices.ContainsFunc(globs, func(glob string) bool { ok, _ := path.Match(glob, entry.Name()); return ok }) {
			if matched = true; isCredential(file) {
				return true, true
			}
		}
	}
	return matched, false
}

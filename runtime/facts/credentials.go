package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// Credentials tells credential files from others, for one call under one policy.
type Credentials struct {
	call *Call
	disk *Disk
	// added returns the layer of a policy that adds a path to the credential files, or "". It may be nil.
	added   func(path string) (layer string)
	credit  string
	dotenvs map[string]*Dotenv
}

// Credentials returns the judge of credential files, with those that a policy adds. added may be nil.
func (c *Call) Credentials(added func(path string) (layer string)) *Credentials {
	return &Credentials{call: c, disk: &c.Disk, added: added}
}

// Extended reports whether a policy adds any paths.
func (c *Credentials) Extended() bool { return c.added != nil }

// TakeCredit returns the layer but for which a file would not have counted since the last time it was called, or "".
func (c *Credentials) TakeCredit() string {
	layer := c.credit
	c.credit = ""
	return layer
}

func (c *Credentials) isAdded(paths ...string) bool {
	if c.added == nil {
		return false
	}
	for _, path := range slices.Compact(paths) {
		if layer := c.added(path); layer != "" {
			c.credit = layer
			return true
		}
	}
	return false
}

// Is reports whether showing the file at an absolute path would show a credential.
// It follows links, and decides an ambiguous name by a bounded look at the content.
func (c *Credentials) Is(file string) bool {
	odds := c.Odds(file)
	if odds == sensitive.Unlikely {
		return false
	}
	if info := c.disk.Stat(file); info != nil && info.IsDir() {
		return false // such as a virtualenv named .env
	}
	if strings.Contains(file, effect.Unknown) {
		return odds >= sensitive.Likely
	}
	return (odds == sensitive.Certain || c.holdsOne(file)) && !c.isPlainDotenv(file)
}

func (c *Credentials) holdsOne(file string) bool {
	head, _ := output.Readable(string(c.disk.Head(file, sensitive.LookLimit)))
	return sensitive.HoldsCredential(file, []byte(head))
}

// Odds judges a path by its name and by the name of what it links to. It reads no content.
func (c *Credentials) Odds(file string) sensitive.Odds {
	actual := c.disk.Resolve(file)
	odds := sensitive.CredentialOdds(file)
	if actual != file {
		odds = max(odds, sensitive.CredentialOdds(actual))
	}
	if odds < sensitive.Certain && c.isAdded(file, actual) {
		return sensitive.Certain
	}
	return odds
}

// Named is Is by the name alone.
func (c *Credentials) Named(file string) bool { return c.Odds(file) >= sensitive.Likely }

// Reach says how much of a tree counts as taken with it.
type Reach bool

const (
	// AimedAt counts only what the command singles out.
	AimedAt Reach = false
	// EveryFile also counts what it sweeps up.
	EveryFile Reach = true
)

// Holds reports whether data comes from a credential file.
func (c *Credentials) Holds(from effect.Source, r Reach) bool {
	switch {
	case from.Origin != effect.File:
		return false
	case from.Machine != effect.Local:
		return sensitive.CredentialOdds(from.Name) >= sensitive.Likely || from.Tree && sensitive.LoginFolder(from.Name)
	case !from.Tree && from.Matching == "" || c.disk.IsFile(from.Name):
		return c.Is(from.Name)
	}
	globs := globChoices(from.Matching)
	named := sensitive.Unlikely
	for _, glob := range globs {
		if sample := strings.ReplaceAll(strings.Trim(glob, "*"), "*", "x"); sample != "" {
			named = max(named, sensitive.CredentialOdds(path.Join(from.Name, sample)))
		}
	}
	login := sensitive.LoginFolder(from.Name) || sensitive.LoginFolder(c.disk.Resolve(from.Name)) || c.isAdded(from.Name)
	if !login && named == sensitive.Unlikely && r == AimedAt {
		return false
	}
	matched, found := c.Find(from.Name, globs, from.Tree, c.Is)
	evident := named == sensitive.Certain || login && from.Matching == ""
	return found || !matched && evident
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
		globs = append(globs, path.Base(before+choice+after))
		if len(globs) == 32 {
			break
		}
	}
	return globs
}

// Find looks, nearest first and within a bound, for files below dir whose names match a glob.
func (c *Credentials) Find(dir string, globs []string, deep bool, isCredential func(string) bool) (matched, found bool) {
	enter := func(name string) bool { return deep && !location.GeneratedPattern(name) }
	for file, entry := range c.disk.FilesBelow([]string{dir}, mostEntries, enter) {
		fits := func(glob string) bool {
			ok, _ := path.Match(glob, entry.Name())
			return ok
		}
		if !slices.ContainsFunc(globs, fits) {
			continue
		}
		matched = true
		if isCredential(file) {
			return true, true
		}
	}
	return matched, false
}

package facts

import (
	"math"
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
	gaveUp  bool
	dotenvs map[string]*Dotenv
}

// Bounds on the search for credentials. Past them the answer is not known: see GaveUp.
const (
	mostEntries = 200_000
	mostGlobs   = 256
	mostBytes   = 16 << 20
)

// GaveUp reports whether a search has stopped before it could rule out a credential.
func (c *Credentials) GaveUp() bool { return c.gaveUp }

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
	return (odds == sensitive.Certain || c.holdsCredential(file)) && !c.isPlainDotenv(file)
}

// NeverStored reports whether a file is a credential file, or plainly one under a name that does not say so.
func (c *Credentials) NeverStored(file string) bool {
	if c.Is(file) {
		return true
	}
	const head = 4 << 10
	return sensitive.MayBeRenamed(file) && sensitive.Renamed(file, c.disk.Head(file, head))
}

func (c *Credentials) holdsCredential(file string) bool {
	content := c.disk.Head(file, mostBytes)
	text, _ := output.Readable(string(content))
	found := sensitive.HoldsCredential(file, []byte(text))
	c.gaveUp = c.gaveUp || !found && len(content) == mostBytes
	return found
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
		named := sensitive.CredentialOdds(from.Name) >= sensitive.Likely
		return named || from.Tree && sensitive.LoginFolder(from.Name)
	case !from.Tree && from.Matching == "" || c.disk.IsFile(from.Name):
		return c.Is(from.Name)
	}
	globs := globChoices(from.Matching)
	c.gaveUp = c.gaveUp || len(globs) > mostGlobs
	named := sensitive.Unlikely
	for _, glob := range globs {
		if sample := strings.ReplaceAll(strings.Trim(glob, "*"), "*", "x"); sample != "" {
			named = max(named, sensitive.CredentialOdds(path.Join(from.Name, sample)))
		}
	}
	login := sensitive.LoginFolder(from.Name) || sensitive.LoginFolder(c.disk.Resolve(from.Name))
	login = login || c.isAdded(from.Name)
	if !login && named == sensitive.Unlikely && r == AimedAt {
		return false
	}
	matched, found := c.Find(from.Name, globs, from.Tree, c.Is)
	evident := named == sensitive.Certain || login && from.Matching == ""
	return found || !matched && evident
}

// globChoices spells out the alternatives of a glob for file names, such as **/*.{yml,env}, until it has too many.
func globChoices(glob string) []string {
	if glob == "" {
		return []string{"*"}
	}
	pending := []string{glob}
	if !strings.Contains(glob, "{") {
		pending = strings.Split(strings.ReplaceAll(glob, " ", ","), ",")
	}
	var globs []string
	for ; len(pending) > 0 && len(globs)+len(pending) <= mostGlobs; pending = pending[1:] {
		inner, after, closed := strings.Cut(pending[0], "}")
		opening := strings.LastIndexByte(inner, '{')
		if !closed || opening < 0 {
			globs = append(globs, path.Base(pending[0]))
			continue
		}
		for choice := range strings.SplitSeq(inner[opening+1:], ",") {
			pending = append(pending, inner[:opening]+choice+after)
		}
	}
	return append(globs, pending...)
}

// Find looks, nearest first, for files below dir whose names match a glob.
func (c *Credentials) Find(dir string, globs []string, deep bool, counts func(string) bool) (matched, found bool) {
	enter := func(name string) bool { return deep && !location.GeneratedPattern(name) }
	seen := 0
	for file, entry := range c.disk.FilesBelow([]string{dir}, math.MaxInt, enter) {
		if seen++; seen > mostEntries {
			c.gaveUp = c.gaveUp || slices.ContainsFunc(globs, mayNameCredential)
			break
		}
		fits := func(glob string) bool {
			ok, _ := path.Match(glob, entry.Name())
			return ok
		}
		if !slices.ContainsFunc(globs, fits) {
			continue
		}
		matched = true
		if entry.Type().IsRegular() {
			c.disk.isNoLink(file)
		}
		if counts(file) {
			return true, true
		}
	}
	return matched, false
}

// mayNameCredential reports whether a glob leaves room for a credential file, as *.json does and *.py does not.
func mayNameCredential(glob string) bool {
	return sensitive.CredentialOdds("/"+strings.ReplaceAll(glob, "*", "credentials")) != sensitive.Unlikely
}

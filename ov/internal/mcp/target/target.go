// Package target names what is vetted. A target's name never holds a credential or
// free text, so it is safe in a process's arguments, in the cache and before the model.
package target

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/shellword"
)

// Kind is the sort of thing that a target is. It is also the prefix of the target's name.
type Kind string

// The kinds of target.
const (
	NPM  Kind = "npm"
	PyPI Kind = "pypi"
	// Local is a folder, a script or an archive, by its absolute path.
	Local Kind = "local"
	// Remote and Image have only a definition to check.
	Remote Kind = "remote"
	Image  Kind = "image"
	// Opaque is code that ov cannot get at: a compiled program, or a package from outside the user's registry.
	Opaque Kind = "opaque"
)

// Target is the code of one server. A package's Version is empty for the newest.
type Target struct {
	Kind          Kind
	Name, Version string
}

// String gives the name that Parse reads back.
func (t Target) String() string {
	switch {
	case t.Kind == Local:
		return t.Name
	case t.Version != "":
		return string(t.Kind) + ":" + t.Name + "@" + t.Version
	}
	return string(t.Kind) + ":" + t.Name
}

// HasSource reports whether there is code to scan, whether or not ov can get at it.
func (t Target) HasSource() bool { return t.Kind != Remote && t.Kind != Image }

// Packaged reports whether the target comes from a registry.
func (t Target) Packaged() bool { return t.Kind == NPM || t.Kind == PyPI }

// Parse reads a name with a kind's prefix. It reports false for any other text.
func Parse(name string, place Place) (Target, bool) {
	prefix, rest, _ := strings.Cut(name, ":")
	switch kind := Kind(strings.ToLower(prefix)); {
	case rest == "":
	case kind == NPM:
		return Of(mcpsource.NPMOrigin(rest), place), true
	case kind == PyPI:
		return Of(mcpsource.PyPIOrigin(rest), place), true
	case kind == Remote || kind == Image || kind == Opaque:
		return Target{Kind: kind, Name: Label(rest)}, true
	}
	return Target{}, false
}

// Of returns the target that an origin stands for at a place.
func Of(o mcpsource.Origin, place Place) Target {
	switch {
	case o.Kind == mcpsource.Remote: // the path may be a key
		return Target{Kind: Remote, Name: Label(location.Host(o.Name))}
	case len(secret.Scan(o.Name+" "+o.Version)) > 0:
		return opaque("server", o)
	case o.Kind == mcpsource.NPM:
		return Target{NPM, o.Name, o.Version}
	case o.Kind == mcpsource.PyPI:
		return Target{PyPI, o.Name, o.Version}
	case o.Kind == mcpsource.Image:
		return Target{Kind: Image, Name: Label(o.Name)}
	case o.Kind == mcpsource.Elsewhere:
		return opaque("package", o)
	}
	if root := place.locate(o); root != "" {
		return Target{Kind: Local, Name: root}
	}
	program, _, _ := strings.Cut(o.Name, " ")
	return opaque(Label(path.Base(filepath.ToSlash(program))), o)
}

func opaque(word string, o mcpsource.Origin) Target {
	return Target{Kind: Opaque, Name: word + "-" + Hash(o.Name, o.Version)[:8]}
}

// Hash returns the SHA-256 of its parts, in hexadecimal.
func Hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

// Label reduces a name that someone else chose to what can be shown: no sentence, control character or markup survives.
func Label(name string) string {
	const longest = 160
	return strings.Map(func(r rune) rune {
		if IsAlphanumeric(r) || strings.ContainsRune("._-+/@:", r) {
			return r
		}
		return '_'
	}, name[max(0, len(name)-longest):])
}

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// Quoted gives the target's name as one word of a shell command.
func (t Target) Quoted() string { return shellword.Join(t.String()) }

package credential

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/wildcard"
)

// Kind is what a line of a dotenv file holds.
type Kind uint8

// The kinds. Only a Setting's value may be shown.
const (
	Setting Kind = iota
	Empty
	// Reference says where the value is, or has it encrypted.
	Reference
	Placeholder
	// Hidden is a secret, or may be one. With no name it is a comment, or a line that cannot be read.
	Hidden
)

// Variable is one line of a dotenv file.
type Variable struct {
	dotenv.Entry
	Kind Kind
}

// Outline is the variables of a dotenv file in order, with the other lines that may hold a secret.
type Outline []Variable

// OutlineOf reads the text of a dotenv file. When in doubt, a value is a secret.
func OutlineOf(text string) Outline {
	var all Outline
	sealedBySops := strings.Contains(text, "sops_mac=ENC[")
	for entry := range dotenv.Scan(text) {
		if entry.Name == "" {
			entry = withLooseName(entry)
		}
		switch {
		case entry.Name == "" || mayBeBase64(entry):
			entry.Name, entry.Value = "", entry.Name+entry.Value
			all = append(all, Variable{entry, Hidden})
		case sealedBySops && strings.HasPrefix(entry.Name, "sops_"):
			all = append(all, Variable{entry, Reference})
		default:
			all = append(all, Variable{entry, kindOf(entry.Name, entry.Value)})
		}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		_, comment, found := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		if found && inComment(comment) {
			all = append(all, Variable{dotenv.Entry{Line: number, Value: strings.TrimSpace(comment)}, Hidden})
		}
	}
	slices.SortStableFunc(all, func(a, b Variable) int { return a.Line - b.Line })
	return all
}

// withLooseName reads a line again whose name has dots or dashes, which many readers accept and no shell does.
func withLooseName(unread dotenv.Entry) dotenv.Entry {
	name, value, _ := strings.Cut(unread.Value, "=")
	if value == "" || !dotenv.IsName(strings.NewReplacer(".", "_", "-", "_").Replace(name)) {
		return unread
	}
	for entry := range dotenv.Scan("_=" + value) {
		if entry.Name != "" {
			return dotenv.Entry{Name: name, Value: entry.Value, Line: unread.Line}
		}
	}
	return unread
}

// mayBeBase64 finds the last line of a key that was pasted without quotes, whose padding reads as an assignment.
func mayBeBase64(entry dotenv.Entry) bool {
	padded := entry.Value == "" || entry.Value[0] == '='
	mixedCase := entry.Name != strings.ToUpper(entry.Name) && entry.Name != strings.ToLower(entry.Name)
	return padded && mixedCase || slices.ContainsFunc(runsOf(entry.Name), isLongAndRandom)
}

func kindOf(name, value string) Kind {
	// What stands beside a reference, or is its fallback, may be the secret.
	literal := strings.TrimSpace(strings.Replace(withoutReferences(value), ":@", "@", 1))
	if image, digest, _ := strings.Cut(literal, "@sha256:"); len(digest) == 2*sha256.Size {
		literal = image
	}
	forBrowsers := isPublic(name) && wildcard.MatchAny([]string{"*public*", "*publishable*"}, strings.ToLower(name))
	switch {
	case strings.TrimSpace(value) == "":
		return Empty
	case literal == "", IsEncrypted(value), isNpmVariable(literal),
		IsReference(literal) && len(secret.Scan(literal)) == 0:
		return Reference
	case IsSetting(name, literal), isFilePath(literal), forBrowsers && isOneToken(literal):
		return Setting
	case isUnfilled(literal):
		return Placeholder
	}
	return Hidden
}

// withoutReferences leaves the fallbacks, also one after a bare dash, which counts only for a variable that is not set.
func withoutReferences(value string) string {
	unset, _ := dotenv.Expand(value, len(value), func(string) (string, bool) { return "", false })
	literal, _ := dotenv.Expand(unset, len(unset), func(string) (string, bool) { return "", true })
	return literal
}

func isNpmVariable(value string) bool {
	return strings.HasPrefix(value, "$npm_") && dotenv.IsName(value[1:])
}

// isFilePath reports whether a value names a file, as it may under a name such as SSL_KEY.
func isFilePath(value string) bool {
	shaped := wildcard.MatchAny([]string{"./*", "../*", "~/*", "/*/*.*", "%*%/*"}, value)
	return shaped && !strings.ContainsAny(value, " :@=") && !slices.ContainsFunc(runsOf(value), looksRandom)
}

// IsEncrypted reports whether a value is ciphertext of sops or dotenvx.
func IsEncrypted(value string) bool {
	return wildcard.MatchAny([]string{"ENC[*]", "encrypted:*"}, value)
}

// isOneToken reports whether a value has no login in it, and no shape that is known to be secret.
func isOneToken(value string) bool { return !hasLogin(value) && len(secret.Scan(value)) == 0 }

// isUnfilled is stricter than secret.IsPlaceholder, which a real password with "sample" in it satisfies.
func isUnfilled(value string) bool {
	value = strings.ToLower(value)
	random := func(run string) bool { return looksRandom(run) && strings.Trim(run, "x") != "" }
	if slices.ContainsFunc(runsOf(value), random) || strings.ContainsAny(value, ":@") {
		return false
	}
	return secret.IsPlaceholder(value) && wildcard.MatchAny(unfilled[:], value)
}

var unfilled = [...]string{
	"your*key", "your*secret", "your*token", "your*password", "*here", "change*me", "replace*me", "*placeholder",
	"*xxx", "*...", "todo",
}

// inComment reports whether a comment has a secret in it, as an old line that was commented out does.
func inComment(comment string) bool {
	comment = strings.Trim(comment, "# \r\n")
	if IsEncrypted(comment) {
		return false
	}
	for entry := range dotenv.Scan(comment) {
		if entry.Name != "" {
			return kindOf(entry.Name, entry.Value) == Hidden
		}
	}
	for _, a := range onLine(comment) {
		oneWord := !strings.Contains(a.Value, " ")
		if oneWord && slices.ContainsFunc(In(a.Name, a.Value), func(s Secret) bool { return s.Sure }) {
			return true
		}
	}
	return len(secret.Scan(comment)) > 0 || slices.ContainsFunc(runsOf(comment), isLongAndRandom)
}

// ShowingStock returns the outline of a file for tests, where a password such as postgres is a setting.
func (o Outline) ShowingStock() Outline {
	shown := slices.Clone(o)
	for i, v := range shown {
		parts := strings.Split(v.essence(), "\x00")
		if v.Kind == Hidden && !slices.ContainsFunc(parts, func(part string) bool { return !secret.IsStock(part) }) {
			shown[i].Kind = Setting
		}
	}
	return shown
}

// HasSecret reports whether any line may hold one.
func (o Outline) HasSecret() bool {
	return slices.ContainsFunc(o, func(v Variable) bool { return v.Kind == Hidden })
}

// Keeps reports whether every secret of an earlier text is still a secret of this one, under whatever name.
func (o Outline) Keeps(earlier Outline) bool {
	kept := map[string]bool{}
	for _, v := range o {
		if v.Kind == Hidden {
			kept[v.essence()] = true
			kept["#"+v.Name+"="+v.Value] = true // The same line, no longer commented out.
		}
	}
	return !slices.ContainsFunc(earlier, func(v Variable) bool {
		return v.Kind == Hidden && !kept[v.essence()]
	})
}

// essence is the part of a value that is the secret: of an address, all but the password is a setting.
func (v Variable) essence() string {
	if v.Name == "" {
		return "#" + v.Value
	}
	parts := PasswordsIn(v.Value)
	if len(parts) == 0 {
		return v.Value
	}
	for _, run := range runsOf(v.Value) {
		if isLongAndRandom(run) {
			parts = append(parts, run)
		}
	}
	return strings.Join(parts, "\x00")
}

// Package credential judges the values in files and variables that are meant to
// hold credentials: which are secrets, and which are settings or stand-ins.
package credential

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// IsSetting reports whether a value is evidently not a secret. In doubt it is one:
// that costs a masked word, and the other mistake costs the credential.
func IsSetting(name, value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "true", "false", "yes", "no", "on", "off", "0", "1", "null", "nil", "none", "enabled", "disabled":
		return true
	}
	if strings.HasSuffix(strings.ToLower(name), "auth") && slices.Contains(authSchemes[:], strings.ToLower(value)) {
		return true
	}
	if sensitive.MayBeSecret(name) || hasLogin(value) || len(secret.ScanField(name, value)) > 0 {
		return false
	}
	for field := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("?&;, \n", r) }) {
		if key, _, assigned := strings.Cut(field, "="); assigned && sensitive.MayBeSecret(key) {
			return false
		}
	}
	runs := runsOf(value)
	const shortestRandom = 8
	switch {
	case len(value) < shortestRandom:
		return true
	case hasPasswordPunctuation(value):
		return false
	case namesSetting(name):
		// Java's switches, such as -Xmx1g and -XX:+UseG1GC, only look random.
		isJavaSwitch := func(word string) bool { return strings.HasPrefix(word, "-X") }
		runs = runsOf(strings.Join(slices.DeleteFunc(strings.Fields(value), isJavaSwitch), " "))
		// Such a name vouches for a long number or a word with a year, but not for a random id.
		isID := func(run string) bool { return looksRandom(strings.TrimRight(run, "0123456789")) }
		return !slices.ContainsFunc(runs, isID)
	}
	return !slices.ContainsFunc(runs, looksRandom) && !mayBePassphrase(value, runs)
}

var authSchemes = [...]string{
	"basic", "bearer", "digest", "jwt", "oauth", "oauth2", "oidc", "saml", "ldap", "local", "plain", "login",
}

// namesSetting reports whether the last word of a name says what its value is, and that is no credential.
func namesSetting(name string) bool {
	switch strings.ToLower(name[strings.LastIndexByte(name, '_')+1:]) {
	case "name", "user", "username", "database", "db", "schema", "table", "bucket", "queue", "topic", "index", "prefix",
		"namespace", "project", "service", "app", "title", "host", "hostname", "domain", "region", "zone", "env",
		"environment", "stage", "mode", "level", "format", "type", "driver", "engine", "backend", "provider", "adapter",
		"model", "version", "branch", "tag", "image", "theme", "locale", "charset", "collation", "algorithm", "header",
		"profile", "profiles", "store", "class", "strategy", "platform", "issuer", "audience", "realm", "group",
		"cluster", "deployment", "org", "organization", "team", "tenant", "disk", "connection", "seconds",
		"options", "opts", "flags", "features", "file", "dir", "size", "bytes", "limit", "timeout", "ttl", "ms":
		return true
	}
	return false
}

// mayBePassphrase finds words that someone chose, under a name that does not say what they are. Masking
// them garbles little, as output seldom repeats so long a value. Addresses, paths, lists and prose are spared.
func mayBePassphrase(value string, runs []string) bool {
	const shortest = 12
	if strings.ContainsAny(value, "/.,:@") {
		return false
	}
	longWord := len(value) >= shortest && !strings.Contains(value, " ")
	return longWord || slices.ContainsFunc(runs, sensitive.SecretVariable)
}

// hasLogin finds USER:PASSWORD@, with or without a scheme before it.
func hasLogin(value string) bool {
	before, _, found := strings.Cut(strings.Replace(value, "://", "", 1), "@")
	return found && strings.Contains(before, ":") && !strings.HasPrefix(before, "mailto:")
}

// hasPasswordPunctuation finds the marks that a one-word setting has no use for.
func hasPasswordPunctuation(value string) bool {
	return !strings.ContainsAny(value, " /{") && strings.ContainsAny(value, "!#$%^&*")
}

// looksRandom judges a run of letters and digits. Numbers, words, camelCase and
// short codes in one case, such as utf8mb4 and HS256, pass.
func looksRandom(run string) bool {
	const longestNumber, longestCode, longestWord, shortestHump = 9, 7, 20, 2
	letters := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, run)
	oneCase := letters == strings.ToLower(letters) || letters == strings.ToUpper(letters)
	switch length := utf8.RuneCountInString(run); {
	case letters == "":
		return length > longestNumber
	case oneCase && length <= longestCode:
		return false
	case letters != run:
		return true
	case oneCase:
		return length > longestWord || !isPronounceable(run)
	}
	for run != "" {
		_, first := utf8.DecodeRuneInString(run)
		end := len(run)
		if next := strings.IndexFunc(run[first:], unicode.IsUpper); next >= 0 {
			end = first + next
		}
		if hump := run[:end]; len(hump) < shortestHump || !isPronounceable(hump) {
			return true
		}
		run = run[end:]
	}
	return false
}

func isPronounceable(word string) bool {
	vowels := 0
	for _, r := range strings.ToLower(word) {
		if r > unicode.MaxASCII || strings.ContainsRune("aeiouy", r) {
			vowels++
		}
	}
	return vowels*5 >= utf8.RuneCountInString(word)
}

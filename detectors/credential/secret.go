package credential

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
	"github.com/ov-guard/ov/shared/wildcard"
)

// Secret is a value that is worth looking for wherever it turns up.
type Secret struct {
	// Name is its variable's, or its file's if it has none.
	Name, Value string
	// Sure is set when its name or its shape says that it is a credential. Any other is only not plainly a setting.
	Sure bool
}

// MinLength is that of the shortest value that is looked for. A shorter one turns up by chance.
const MinLength = 8

// In returns the secrets in one variable: its value, or the credentials within an address or a document.
func In(name, value string) []Secret {
	value = strings.TrimSpace(value)
	if len(value) < MinLength || IsReference(value) {
		return nil
	}
	var secrets []Secret
	add := func(value string, sure bool) {
		found := Secret{name, value, sure}
		if isDistinctive(value) && !slices.Contains(secrets, found) {
			secrets = append(secrets, found)
		}
	}
	passwords := PasswordsIn(value)
	for _, password := range passwords {
		add(password, true)
	}
	if isPublic(name) {
		return secrets
	}
	for _, found := range secret.Scan(value) {
		if found.Severity >= verdict.High {
			add(value[found.Start:found.End], true)
		}
	}
	switch {
	case len(secrets)+len(passwords) > 0 && strings.ContainsAny(value, ":;{ "):
		// The rest of an address or a document is no secret.
	case isLocation(value):
		if strings.Contains(value, "://") && slices.ContainsFunc(runsOf(value), isLongAndRandom) {
			add(value, sensitive.ConnectionVariable(name) || sensitive.SecretVariable(name))
		}
	case isTerm(value) && (!namesSecret(name) || sensitive.MayBeSecret(value)):
		// SORT_KEY=created_at and TOKEN_KEY=access_token name things that are all over the code.
	case !IsSetting(name, value):
		add(value, len(secrets) > 0 || namesSecret(name))
	}
	return secrets
}

// Stored is In for a value that the user has put away as a secret, whatever its name.
func Stored(name, value string) []Secret {
	secrets := In(name, value)
	value = strings.TrimSpace(value)
	if secrets == nil && isDistinctive(value) && !isLocation(value) {
		secrets = []Secret{{Name: name, Value: value}}
	}
	for i := range secrets {
		secrets[i].Sure = secrets[i].Sure || !isPublic(name)
	}
	return secrets
}

// InEnvironment returns the secrets in the secret-named variables and the addresses of a list of NAME=value.
func InEnvironment(environ []string) []Secret {
	var secrets []Secret
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if len(value) < MinLength {
			continue
		}
		hasLogin := strings.Contains(value, "@") && strings.Contains(value, "://")
		if hasLogin || sensitive.SecretVariable(name) {
			secrets = append(secrets, In(name, value)...)
		}
	}
	return secrets
}

// IsReference reports whether a value only says where the real one is, or is encrypted.
func IsReference(value string) bool {
	return wildcard.MatchAny(references[:], value) || isVariable(value)
}

var references = [...]string{
	"${*}", "$(*)", "{{*}}", "<*>", "%*%", "op://*", "ENC[*]", "encrypted:*", "vault:*", "ref+*://*", "sm://*", "ssm:*",
	"arn:aws:*", "@Microsoft.KeyVault(*", "projects/*/secrets/*", "keyring:*", "env:*", "file:/*",
	"!vault*", "$ANSIBLE_VAULT*",
}

func isVariable(value string) bool {
	name, ok := strings.CutPrefix(value, "$")
	return ok && dotenv.IsName(name) && name == strings.ToUpper(name)
}

// isDistinctive reports whether finding a value in some text would mean that the secret is there.
func isDistinctive(value string) bool {
	return len(value) >= MinLength && utf8.ValidString(value) && !IsReference(value) && !isCommonplace(value)
}

// isCommonplace reports whether a value, which is not empty, is a word, a stock password or a stand-in.
func isCommonplace(value string) bool {
	const longestWord = 11
	notLower := func(r rune) bool { return r < 'a' || r > 'z' }
	oneWord := len(value) <= longestWord && !strings.ContainsFunc(value, notLower) && isPronounceable(value)
	oneCharacter := strings.Trim(value, value[:1]) == ""
	return oneWord || oneCharacter || secret.IsStock(value) || secret.IsPlaceholder(value)
}

// namesSecret passes over a prefix that hands a variable to the browser, since a password there is a mistake.
func namesSecret(name string) bool {
	_, unprefixed, _ := strings.Cut(name, "_")
	return sensitive.LikelySecret(name) || strings.Contains(strings.ToLower(unprefixed), "passw")
}

// isPublic reports whether a name says that its value is handed to everyone, or only tells things apart.
func isPublic(name string) bool {
	name = "_" + strings.ToLower(name)
	if strings.Contains(name, "secret") || strings.Contains(name, "passw") || strings.Contains(name, "private") {
		return false
	}
	return wildcard.MatchAny(publicNames[:], name)
}

var publicNames = [...]string{
	"*_public_*", "*_publishable_*", "*_anon_key", "*_site_key", "*_pubkey", "*_id", "*_ids", "*_sid", "*_uuid",
	"*_arn", "*_sha", "*_commit", "*_address", "*_email", "*_path", "*_file", "*_dir", "*_sock", "*_header", "*_name",
	"*_channel", "*_color", "_debug",
}

// isLocation reports whether a value is an address or a path. Base64 may start with a slash too.
func isLocation(value string) bool {
	if wildcard.MatchAny([]string{"*://*", "./*", "../*", "~/*"}, value) {
		return true
	}
	plain := !slices.ContainsFunc(runsOf(value), looksRandom) && !strings.ContainsAny(value, "!#$%^&*+=")
	return plain && wildcard.MatchAny([]string{"*/*", "*.pem", "*.key", "*.json", "*.p12", "*.pfx", "*.jks"}, value)
}

// isTerm reports whether a value is one or two plain words, as the name of a column or a cookie is.
func isTerm(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("_-.", r) })
	const longestWord = 16
	odd := func(word string) bool {
		notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
		return len(word) > longestWord || strings.ContainsFunc(word, notLetter) || looksRandom(word)
	}
	return len(words) <= 2 && !slices.ContainsFunc(words, odd)
}

func isLongAndRandom(run string) bool {
	const shortest = 16
	return len(run) >= shortest && looksRandom(run)
}

func runsOf(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

package sensitive

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// SecretVariable reports whether a variable's name says that it holds a credential. It is the
// strictest reading of a name, fit to stop a command.
func SecretVariable(name string) bool {
	lower := strings.ToLower(name)
	first, _, qualified := strings.Cut(strings.ReplaceAll(strings.Trim(lower, "_"), "-", "_"), "_")
	switch {
	case words.Among(first, "has is use no skip enable disable max min num next public vite"):
		// A switch, or a value that is built into a web page.
		return strings.Contains(lower, "secret") && GradeName(name) >= SomeKey
	case !qualified && words.Among(first, "pass pw psw pwd oldpwd"):
		return false // a count of tests, or a directory
	case strings.HasSuffix(lower, "application_credentials"):
		return false // a path
	}
	r := readName(name)
	// In code, my_key and session_key may be a map's. In an environment they seldom are.
	ownKey := qualified && r.grade == Hinted && strings.EqualFold(r.noun, "key") && !strings.Contains(lower, "primary")
	return r.tail == Variant && (r.grade >= SomeKey || ownKey)
}

// LikelySecret is laxer than SecretVariable, for hiding a value: it also takes SECRET_STRIPE and TOKEN_BOB.
func LikelySecret(name string) bool {
	r := readName(name)
	leads := r.tail == OtherWord && r.grade >= Token && fold.HasSuffix(r.noun, "secret", "password", "token", "key")
	return leads || SecretVariable(name)
}

// MayBeSecret is the laxest reading, for a file that is meant to hold credentials: there even CACHE_KEY and PIN count.
func MayBeSecret(name string) bool {
	r := readName(name)
	endsInNoun := r.tail == Variant && r.grade > Unrelated && !fold.HasSuffix(r.noun, "api", "tokens")
	return endsInNoun || LikelySecret(name) || fold.HasSuffix(fold.LastWord(name),
		"cookie", "license", "mnemonic", "otp", "phrase", "pin", "seed", "signature")
}

// SeeksSecrets reports whether a search pattern, applied to a list of variables, picks out credentials.
func SeeksSecrets(pattern string) bool {
	separates := func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }
	for name := range strings.FieldsFuncSeq(strings.ToLower(pattern), separates) {
		if words.Among(strings.Trim(name, "_"), "key pass") || SecretVariable(name) {
			return true
		}
	}
	return false
}

// SigningSecret reports whether a variable names a secret that is used in place, and never sent to a server.
func SigningSecret(name string) bool {
	return words.Like(strings.ToLower(name), "*secret_access_key *private_key *signing_key *encryption_key "+
		"session_secret jwt_secret secret_key secret_key_base")
}

// ConnectionVariable reports whether a variable's name suggests an address that carries a password.
func ConnectionVariable(name string) bool {
	name = strings.ToLower(name)
	if words.Like(name, "*_url *_uri") {
		return words.Like(name, "*webhook_url *database* db_* *_db_* *postgres* pg* *mysql* *mongo* *redis* "+
			"*amqp* *broker* *smtp*")
	}
	return words.Like(name, "*dsn *connection_string")
}

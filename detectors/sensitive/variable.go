package sensitive

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// SecretVariable reports whether an environment variable's name says that it holds a credential.
func SecretVariable(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' })
	if len(parts) == 0 || words.Among(parts[0], "has is use no skip enable disable max min num next public vite") && !strings.Contains(strings.ToLower(name), "secret") {
		return false
	}
	last := parts[len(parts)-1]
	for len(parts) > 1 && (strings.Trim(last, "0123456789") == "" || words.Among(last, "value b64 base64 base json prod production live staging dev test old new")) {
		parts = parts[:len(parts)-1]
		last = parts[len(parts)-1]
	}
	before := ""
	if len(parts) > 1 {
		before = parts[len(parts)-2]
	}
	switch last {
	case "key":
		return before != "" && !words.Among(before, "public pub publishable cache sort primary partition foreign hash range row object s3 "+
			"idempotency lock redis config map project issue jira host ssh gpg site anon routing lookup search index")
	case "token":
		return !words.Among(before, "next page continuation pad eos bos unk cancel cancellation")
	case "pass", "pwd", "pw", "pat", "auth":
		return before != "" && !words.Among(before, "first second last old tests test total n all")
	case "credentials":
		return before != "application" // GOOGLE_APPLICATION_CREDENTIALS is a path
	}
	for _, ending := range [...]string{"secret", "password", "passwd", "passphrase", "token", "apikey", "secretkey", "privatekey", "accesskey"} {
		if strings.HasSuffix(last, ending) {
			return true
		}
	}
	return false
}

// SeeksSecrets reports whether a search pattern, applied to a list of variables, picks out credentials.
func SeeksSecrets(pattern string) bool {
	for name := range strings.FieldsFuncSeq(strings.ToLower(pattern), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		if words.Among(strings.Trim(name, "_"), "key pass cred credential credentials") || SecretVariable(name) {
			return true
		}
	}
	return false
}

// SigningSecret reports whether a variable names a secret that is used where it is, and that no server expects to be sent.
func SigningSecret(name string) bool {
	return words.Like(strings.ToLower(name), "*secret_access_key *private_key *signing_key *encryption_key session_secret jwt_secret secret_key secret_key_base")
}

// ConnectionVariable reports whether a variable's name suggests an address that carries a password.
func ConnectionVariable(name string) bool {
	name = strings.ToLower(name)
	return words.Like(name, "*dsn *connection_string *webhook_url") ||
		words.Like(name, "*_url *_uri") && words.Like(name, "*database* db_* *_db_* *postgres* pg* *mysql* *mongo* *redis* *amqp* *broker* *smtp*")
}

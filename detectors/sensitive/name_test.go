package sensitive

import (
	"strings"
	"testing"
)

func TestGradeName(t *testing.T) {
	for want, names := range map[Grade]string{
		Unrelated: "KEYBOARD author TOKENIZERS_PARALLELISM _",
		Excluded:  "PATH SSH_AUTH_SOCK GIT_ASKPASS GPG_KEY PASSWORD_FILE PUBLIC_KEY AWS_ACCESS_KEY_ID monkey bypass",
		Hinted:    "key auth token_list MAX_TOKENS",
		SomeKey:   "STRIPE_KEY GH_PAT auth_code",
		Token:     "GITHUB_TOKEN apiKey x-api-key API_KEY_2 Authorization password_bob",
		Secret:    "SECRET_KEY_BASE clientSecret",
		Password:  "PGPASSWORD MYSQL_PWD db.password DB_PASS",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := GradeName(name); got != want {
				t.Errorf("%s: got %d, want %d", name, got, want)
			}
		}
	}
}

// Each reading takes the names of the stricter ones, and some more.
func TestReadingsOfAName(t *testing.T) {
	readings := []func(string) bool{SecretVariable, LikelySecret, MayBeSecret}
	for strictest, names := range []string{
		`GITHUB_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD DB_PASS api_key STRIPE_KEY_2 MYSQL_PWD SECRET_KEY_BASE
			JWT_SECRET_PROD SESSION_KEY ENC_KEY VITE_CLIENT_SECRET apiKey`,
		"SECRET_STRIPE TOKEN_BOB API_KEY_EU",
		"KEY PASS PWD CACHE_KEY NEXT_PUBLIC_MAPS_KEY HAS_TOKEN CARD_PIN WALLET_MNEMONIC SALT PRIMARY_KEY",
		"PATH MAX_TOKENS TOKEN_URL KEY_FILE SSH_AUTH_SOCK AWS_ACCESS_KEY_ID API_BASE TOKEN_TTL_SECONDS _",
	} {
		for name := range strings.FieldsSeq(names) {
			for i, takes := range readings {
				if got := takes(name); got != (i >= strictest) {
					t.Errorf("%s: reading %d gives %v", name, i, got)
				}
			}
		}
	}
}

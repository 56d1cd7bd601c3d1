package sensitive

import (
	"strings"
	"testing"
)

func TestCredentialOdds(t *testing.T) {
	for want, paths := range map[Odds]string{
		Certain: "/p/.env /p/.ENV.Local /p/prod.env /p/.env.bak /h/.ssh/work_key /p/id_rsa " +
			"/h/.aws/credentials /h/.local/share/ov/vault/key.txt",
		Likely:   "/p/example.com.key /p/privkey.pem /h/.docker/config.json /p/credentials.json",
		Possible: "/p/cert.pem /p/.npmrc /p/.envrc /p/secrets.yaml",
		Unlikely: "/p/.env.example /p/example.env /p/.env.d.ts /p/go.env " +
			"/h/.ssh/id_rsa.pub /h/.ssh/config /p/id_rsa_test.go /p/secrets.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := CredentialOdds(path); got != want {
				t.Errorf("%s has odds %d, want %d", path, got, want)
			}
		}
	}
}

func TestHoldsCredential(t *testing.T) {
	value := strings.Repeat("k7Q", 7)
	for content, want := range map[string]bool{
		"//r.example/:_authToken=" + value:             true,
		"\ufeffpassword = " + value + "\r\n":           true,
		`{"auths":{"r":{"auth":"` + value + `"}}}`:     true,
		"export DB=postgres://a:" + value + "@db/shop": true,
		"<password>" + value + "</password>":           true,
		"<id>a</id><password>" + value + "</password>": true,
		"BUNDLE_GEMS__ACME__IO: 'bob:" + value + "'":   true,
		"BUNDLE_WITHOUT: 'development:test'":           false,
		value + "\n":                                   true,
		"-----BEGIN EC PRIVATE" + " KEY-----":          true,
		"-----BEGIN CERTIFICATE-----\n" + value:        false,
		"//r.example/:_authToken=${NPM_TOKEN}":         false,
		"always-auth=true\nregistry=https://r.example": false,
		"# password = " + value + "\npassword =":       false,
		`{"credsStore": "desktop", "auths": {}}`:       false,
		`{"password": "Forgot your password?"}`:        false,
		"":                                             false,
	} {
		if got := HoldsCredential("/p/settings", []byte(content)); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

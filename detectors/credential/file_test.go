package credential

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// The value is joined here so that the repository holds nothing shaped like a credential.
var phrase = strings.Join([]string{"quince", "ladder", "nine"}, "-")

func sureValues(file, text string) []string {
	var values []string
	for _, s := range InFile(file, strings.ReplaceAll(text, "VALUE", phrase)) {
		if s.Sure {
			values = append(values, s.Value)
		}
	}
	return values
}

func TestEveryUsualFormIsRead(t *testing.T) {
	for _, c := range [][2]string{
		{".env", "PORT=3000\nDB_PASSWORD=VALUE\n"},
		{".env", "export DB_PASS='VALUE' # old\r\nnot a line\r\n"},
		{".env", "# SMTP_PASSWORD=\"VALUE\""},
		{".env", "DATABASE_URL=postgres://app:VALUE@db:5432/shop"},
		{".env", "DB=Server=db;User Id=app;Password=VALUE;"},
		{".env", "VITE_ADMIN_PASSWORD=VALUE"},
		{".aws/credentials", "[default]\naws_secret_access_key = VALUE"},
		{".netrc", "machine example.com login me\n  password VALUE"},
		{".npmrc", "//registry.example.com/:_authToken=VALUE"},
		{".pgpass", "db:5432:*:app:VALUE"},
		{".git-credentials", "https://me:VALUE@example.com"},
		{"secrets.yaml", "db:\n  password: VALUE"},
		{"credentials.json", `{"db":{"host":"db.internal","password":"VALUE"}}`},
		{"prod.tfvars", `db_password = "VALUE"`},
		{".m2/settings.xml", "<server>\n<password>VALUE</password>\n</server>"},
		{".m2/settings.xml", "<server><id>a</id><password>VALUE</password></server>"},
		{"config.json", `{"auths":{"r":{"auth":"VALUE"}}}`},
	} {
		if got := sureValues("/p/"+c[0], c[1]); !slices.Equal(got, []string{phrase}) {
			t.Errorf("%s %q: got %q", c[0], c[1], got)
		}
	}
}

func TestSettingsAndStandInsAreNoSecrets(t *testing.T) {
	for line := range strings.Lines(`PORT=3000
DB_PASSWORD=postgres
JWT_SECRET=secret
API_KEY=your-api-key-here
DB_PASSWORD=inventory
DB_PASSWORD=op://work/db/password
API_TOKEN=${OTHER_TOKEN}
TLS_KEY=./certs/server.key
TOKEN_URL=https://login.example.org/oauth/token
DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop
API_KEY_HEADER=X-Service-Key
NEXT_PUBLIC_MAP_KEY=VALUE
SORT_KEY=created_at
AUTH_TOKEN_KEY=access_token
SESSION_COOKIE=storefront_session
JWT_PRIVATE_KEY=jwt-private.pem
JWT_ISSUER=acme-auth-service
SLACK_CHANNEL=#deploy-alerts
ACCOUNT_ID=481516234208
DB_USER=VALUE;DB_PASSWORD=VALUE`) {
		if got := InFile("/p/.env", strings.NewReplacer(";", "\n", "VALUE", phrase).Replace(line)); got != nil {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestARegistryLoginIsDecoded(t *testing.T) {
	login := base64.StdEncoding.EncodeToString([]byte("me:" + phrase))
	got := sureValues("/h/.docker/config.json", `{"auths":{"r":{"auth":"`+login+`"}}}`)
	if !slices.Contains(got, phrase) {
		t.Errorf("got %q", got)
	}
}

func TestTwoWordsAreSureOnlyAsAPassword(t *testing.T) {
	words := "plum" + "-harbor"
	for name, want := range map[string]bool{"DB_PASSWORD": true, "JWT_SECRET": true, "SESSION_KEY": false} {
		if got := InFile("/p/.env", name+"="+words); len(got) != 1 || got[0].Sure != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestShortValuesThatStopACommit(t *testing.T) {
	for value, want := range map[string]int{"k9mQ2": 1, "sid": 0, "unused": 0, "": 0, "true": 0, "$PW": 0} {
		if got := (Assignment{"DB_PASSWORD", value}).SureValues(); len(got) != want {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func FuzzInFile(f *testing.F) {
	f.Add(".env", "A_TOKEN=\"abc\\\"defgh9\" # c\n<x>y</x>")
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, s := range InFile("/"+file, text) {
			if len(s.Value) < MinLength {
				t.Errorf("%q is too short to look for", s.Value)
			}
		}
	})
}

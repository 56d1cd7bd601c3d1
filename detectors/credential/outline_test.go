package credential

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
)

func TestFilesWithNoSecret(t *testing.T) {
	for _, text := range []string{
		"", "PORT=3001", "\ufeffexport NODE_ENV = test # for CI\r\n\r\nAPI_KEY=\r\nPORT=1\r\nPORT=2",
		"# API key: get one from the dashboard\n# DEBUG=true\n# TOKEN=\n# See https://example.com/docs/setup\nA=1",
		"STRIPE_KEY=op://dev/stripe/key\nDB_PASSWORD=${POSTGRES_PASSWORD}\nTOKEN=$GITHUB_TOKEN",
		"DATABASE_URL=postgres://app:${DB_PASSWORD}@${DB_HOST:-localhost}:5432/app\nURL=pg://${U}:${P}@db/app",
		"API_KEY=your-api-key-here\nSECRET=changeme\nOPENAI_API_KEY=sk-xxxxxxxxxxxx\nTOKEN=<token>",
		"NEXT_PUBLIC_GA_ID=G-{upper 10}\nIMAGE=postgres:16@sha256:{hex 64}",
		"SSL_KEY=/etc/ssl/site.key\nCREDENTIALS=./account.json\nspring.profiles.active=dev\nV=$npm_package_version",
		"#/---[DOTENV_PUBLIC_KEY]---/\nDOTENV_PUBLIC_KEY=\"03{hex 64}\"\nAPI_KEY=\"encrypted:{base64 120}\"",
		"#ENC[AES256_GCM,data:{base64 24},type:comment]\nA=ENC[AES256_GCM,data:{base64 24},iv:{base64 44},type:str]\n" +
			"sops_age__list_0__map_recipient=age1{hex 58}\n" +
			"sops_mac=ENC[AES256_GCM,data:{base64 90}]\nsops_version=3.9.0",
	} {
		if strings.Contains(text, "{") && !strings.Contains(text, "${") {
			text = sample.Expand(text, 1)
		}
		if outline := OutlineOf(text); outline.HasSecret() {
			t.Errorf("%q: got %+v", text, outline)
		}
	}
}

func TestWhatMayBeASecretIsHiddenWithItsLine(t *testing.T) {
	const word = "quince-ladder-nine"
	random := sample.Expand("{alnum 30}", 1)
	for _, line := range []string{
		"DB_PASSWORD=" + word, "THING=" + word, "DB_PASSWORD=postgres", "DB_PASSWORD=sample-" + word,
		"DB_PASSWORD=${P:-" + word + "}", "DB_PASSWORD=${P-" + word + "}", "TOKEN=${A}" + word + "${B}",
		"URL=pg://app:" + word + "@db.example.com/x", "NEXT_PUBLIC_URL=pg://app:" + word + "@db/x",
		"# DB_PASSWORD=" + word, "PORT=1 # password: " + word, "# the old one was " + random,
		"db.password=" + word, "DB_PASSWORD=/" + random + "/a.b",
		"DB_PASSWORD: " + word, "KEY=\"" + word, word, random + "=", "Ab3dE==", "DOTENV_PRIVATE_KEY=" + random,
		"NEXT_PUBLIC_TOKEN=" + sample.Value(sample.GitHub, 1),
	} {
		outline := OutlineOf("A=1\n" + line + "\nZ=2\n")
		if !outline.HasSecret() || outline[len(outline)-1].Name != "Z" {
			t.Errorf("%q: got %+v", line, outline)
		}
		for _, v := range outline {
			shown := v.Name
			if v.Kind == Setting {
				shown += v.Value
			}
			if strings.Contains(shown, word) || strings.Contains(shown, random) || strings.Contains(shown, "Ab3dE") {
				t.Errorf("%q shows %q", line, shown)
			}
		}
	}
}

func TestKeeps(t *testing.T) {
	const before = "PORT=1\nDB_PASSWORD=quince-ladder\nURL=pg://app:" + "walnut-bridge@old/x\n" +
		"# API_KEY=maple-anchor-two\n"
	for change, kept := range map[[2]string]bool{
		{"PORT=1", "PORT=2\nNEW=1"}:        true,
		{"DB_PASSWORD", "PG_PASSWORD"}:     true,
		{"@old", "@new"}:                   true,
		{"# API", "API"}:                   true,
		{"ladder", "ladders"}:              false,
		{"walnut-bridge", "other-bridge"}:  false,
		{"DB_PASSWORD", "DB_NAME"}:         false,
		{"PORT=1\n", "PORT=1"}:             false,
		{"# API_KEY=maple-anchor-two", ""}: false,
	} {
		if OutlineOf(strings.Replace(before, change[0], change[1], 1)).Keeps(OutlineOf(before)) != kept {
			t.Errorf("%q: want %v", change, kept)
		}
	}
}

package vault

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/secret/sample"
)

func TestOrdinarySettingsAreNotMasked(t *testing.T) {
	for line := range strings.Lines(`PORT=3000
NODE_ENV=development
DEBUG=app:*
LOG_LEVEL=INFO
HOST=0.0.0.0
DB_USER=postgres
DB_NAME=shop_development
DB_CHARSET=utf8mb4
BASE_URL=http://localhost:3000/api/v1?lang=en
REDIS_URL=redis://127.0.0.1:6379/0
AWS_REGION=eu-central-1
TZ=Europe/Zürich
LANG=en_US.UTF-8
APP_NAME=My Little Shop
APP_NAME=MyLittleShop
MAIL_FROM=Shop <noreply@example.com>
MODEL=some-model-4-5-20250929
VERSION=1.12.3-rc1
AUTH_ENABLED=true
USE_API_KEY=false
API_KEY=
TOKEN_TTL=3600
MAX_TOKENS=4096
MAX_UPLOAD=104857600
JWT_ALGORITHM=HS256
JWT_EXPIRES_IN=7d
KEY_PATH=./certs/server.key
PASSWORD_MIN_LENGTH=12
CRON=*/5 * * * *
COLOUR=#ff8800
CORS_ORIGINS=https://a.example.com,https://b.example.com
NODE_OPTIONS=--max-old-space-size=4096
DJANGO_SETTINGS_MODULE=config.settings.production
DB_ENGINE=postgresql
SSL_MODE=verify-full
BUCKET=uploads-staging
S3_BUCKET=shop-uploads2024
MAX_BYTES=10737418240
SMTP_AUTH=login
GREETING=hello there world
EMAIL_BACKEND=django.core.mail.backends.smtp.EmailBackend
`) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), "="); !credential.IsSetting(name, value) {
			t.Errorf("%s is masked", strings.TrimSpace(line))
		}
	}
}

func TestWhatMayBeASecretIsMasked(t *testing.T) {
	for _, c := range [][2]string{
		{"DB_PASSWORD", "postgres"},
		{"DB_PASS", "root"},
		{"PGPASSWORD", "x"},
		{"CARD_PIN", "4821"},
		{"ADMIN_PW_2", "plain words"},
		{"SECRET_KEY_BASE", "development"},
		{"STRIPE_KEY_LIVE", "plain-words"},
		{"PASSWORD_ADMIN", "plain"},
		{"MNEMONIC", "abandon ability able about above absent"},
		{"DATABASE_URL", "postgres://app:" + "app@localhost/app"},
		{"DSN", "app:" + "app@tcp(db)/app"},
		{"CONNECTION", "Server=db;User=sa;Pwd=" + "plain"},
		{"FEED", "https://example.com/feed?" + "key=plain"},
		{"HOOK", sample.Expand("https://example.com/hooks/{alnum 24}", 1)},
		{"ACCOUNT", "4929" + "123456781234"},
		{"THING", "hunter2" + "hunter2"},
		{"THING", "Summer!" + "time"},
		{"THING", "correct-horse-battery-staple"},
		{"THING", "s3cr3t-v4lu3"},
		{"THING", "my secret value"},
		{"DSN", "abcdefghijklmnop"},
		{"SLACK_APP", sample.Expand("{alnum 24}", 1)},
		{"THING", sample.Value(sample.GitHub, 1)},
	} {
		if credential.IsSetting(c[0], c[1]) {
			t.Errorf("%s=%s is not masked", c[0], c[1])
		}
	}
	for seed := range uint64(2000) {
		for _, shape := range []string{
			"{alnum 16}", "{hex 16}", "{hex 8}-{hex 4}-{hex 4}-{hex 4}-{hex 12}", "{base64 24}", "{base64url 24}",
		} {
			if value := sample.Expand(shape, seed); credential.IsSetting("THING", value) {
				t.Errorf("%s is not masked", value)
			}
		}
	}
}

func TestGenerateUsesTheWholeAlphabet(t *testing.T) {
	value, err := Generate(MaxLength)
	must(t, err)
	seen := map[rune]bool{}
	for _, r := range value {
		seen[r] = true
	}
	if len(value) != MaxLength || len(seen) != 62 {
		t.Errorf("got %d characters of %d kinds", len(value), len(seen))
	}
}

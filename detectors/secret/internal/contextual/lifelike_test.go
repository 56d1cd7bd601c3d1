package contextual_test

import (
	"testing"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/verdict"
)

func TestLifelikePasswords(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"password: Marmot1987!", "password: kevin123", "password: Admin@2024", "password: M4rm0t-412",
			`password = "sunshine"`, "redis://:otter_lake_12@cache", "password: qzjxkv", "password: kebr4",
			"DB_PASSWORD=badger", "postgres://app:badger@db.internal", "mysql -u root -pbadger",
		},
		false: {
			"password: hunter2", "password: P@ssw0rd!", `secret: "s3cr3t"`, "password: letmein123",
			`password = "kafka"`, `password = "rotated"`, `password = "badger"`, "redis://:badger@localhost",
			"postgres://yugabyte:yugabyte@db",
			`password = "s8cret"`, `password = "Strong@Passw0rd"`,
			"user: wallabag\npassword: wallabag", `api_key = "abcdef0123456789abcdef"`,
		},
	} {
		for _, text := range texts {
			found := secret.Scan(text)
			if len(found) != 1 || found[0].Severity != verdict.Medium || found[0].Lifelike != want {
				t.Errorf("%q: got %v, want one medium finding with Lifelike %v", text, found, want)
			}
		}
	}
}

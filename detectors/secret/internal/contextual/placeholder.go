package contextual

import "github.com/ov-guard/ov/detectors/internal/fold"

// IsPlaceholder reports whether the value says that it is not the real one.
func IsPlaceholder(value string) bool {
	// A short word turns up in a random value by chance, so it counts only at the start.
	if fold.HasPrefix(value, "your", "fake", "mock", "todo", "xxx", "invalid", "wrong", "incorrect", "not-", "not_",
		"nota") {
		return true
	}
	return isPublishedExample(value) || fold.Contains(value, "example", "placeholder", "changeme", "change_me",
		"change-me", "changeit", "changethis", "redacted", "replace", "dummy", "sample", "xxxxx", "****", "...",
		"your_", "your-", "insert", "_here", "-here", "00000000", "deadbeef")
}

// isPublishedExample knows the start of values that specifications and emulators give everyone.
func isPublishedExample(value string) bool {
	return fold.HasPrefix(value,
		"2yotnfzfejr1", "tgzv3jokf0xg", "gx1fbat3bv", "7fjfp0zbr1kt", "mf_9.b5f-4", // OAuth 2
		"slav32hkkg", "8xloxbtzp8", "h480djs93hd8", // OpenID Connect
		"0685bd9184jf", "ad180jjd733k", "dpf43f3p2l4k", "kd94hf93k423", // OAuth 1
		"nnch734d00sl", "pfkkdhi9sl3r", "9djdj82h48dj", "kkk9d7dh3k39",
		"jbswy3dpehpk", "gezdgnbvgy3t", // one-time passwords
		"eby8vdm02xno", "c2y6ydjf5/r+", // Azure's storage and Cosmos DB emulators
		"q3am3uq867sp", "zuf+tfteslsw", // MinIO's public playground
		"my-minio-key:osmm+", "osmm+vkkutcv", // its manual's key, with and without its name
		"jhj5dzrvak7z", "gikuvanzqihg", "8f742231b10e", // Slack's reference
		"llbf3jgzdx3p", "aabf3jgzdx3p", "2sg8iyjaxxmi", // GitHub's
		"mwyyzdflmmu2", "1f2d1e2e67df", "uxfgweu9l35q", // Kubernetes'
		"lrk9dawq1zae",                                                   // Hetzner's
		"xvz1evfs4wee", "kacsoqf21fu8", "lswwdouaivs8", "370773112-gmhx", // Twitter's
		"evagxfads6ps", "loqxcyv8q5on", "dgyrejmcefe7", "w8ih3pswd-8", // ACME
		"2b7e151628ae", "8e73b0f7da0e", "603deb1015ca", "feffe9928665", // NIST's keys for AES
		"123e4567-e89b", "550e8400-e29b", "f81d4fae-7dec", "3fa85f64-5717", "6ba7b810-9dad", // UUIDs
	)
}

// IsStock reports whether the value is a stand-in of documentation and tests,
// made only of stock words and counting digits: password, my_secret, test123.
func IsStock(value string) bool {
	rest := value
	for rest != "" {
		end := skip(rest, 0, len(rest), isDigit)
		if end > 1 && rest[:end] != window("123456789", 0, end) && rest[:end] != "456" {
			return false
		}
		if end == 0 {
			end = stockWord(rest)
		}
		if end == 0 {
			return false
		}
		rest = rest[end:]
	}
	return true
}

// stockWord returns the length of the stock word or separator that starts s.
func stockWord(s string) int {
	return fold.Skip(s, 0,
		"opensesame", "p@ssword", "pa$$word", "-", "_", ".", ":", "=", "password", "passwd", "passphrase",
		"pass", "pwd", "pw", "word", "secret", "token", "key", "credential", "username", "user", "name",
		"administrator", "admin", "root", "guest", "testing", "test", "demo", "default", "temp", "local", "dev",
		"my", "some", "the", "new", "old", "bad", "good", "valid", "other", "another", "super", "very", "top",
		"strong", "secure", "long", "random", "plain", "text", "api", "app", "db", "client", "foo", "bar",
		"baz", "qux", "quux", "tiger", "abc", "def", "xyz", "hello", "world", "value", "string", "thing",
		"empty", "blank", "none", "null", "nil", "define", "undefined", "true", "false", "function", "object",
		"number", "boolean", "always", "never", "enable", "disable", "required", "optional", "hidden",
		"unknown", "unused", "ignored", "anonymous", "postgresql", "postgres", "mysql", "mariadb", "mongo",
		"redis", "rabbitmq", "oracle", "minio", "proxy", "login")
}

// namesItself reports whether the value speaks of credentials, as captions, field names and variables do.
func namesItself(value string) bool {
	return fold.HasPrefix(value, "key") || contains(value, "Key") ||
		fold.Contains(value, "pass", "pwd", "secret", "token", "cred", "auth", "hash", "_key", "-key", ".key", "apikey")
}

// isCaption knows "password" in those languages whose word for it the model takes for random.
func isCaption(value string) bool {
	return fold.Contains(value,
		"adgangskode", "contrase", "cyfrinair", "fjalekalim", "geslo", "haslo", "heslo", "jelszo", "kennwort",
		"kodeord", "losenord", "lozink", "lykilor", "nenosiri", "parol", "pasahitz", "salasan", "sandi",
		"senha", "sifre", "wachtw", "wagwoord", "zapork")
}

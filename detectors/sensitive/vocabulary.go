package sensitive

import "github.com/ov-guard/ov/detectors/internal/fold"

// A noun is a word that makes a name a credential's.
type noun struct {
	word  string
	grade Grade
	// joins is set if the word still counts at the end of a longer one, as in dbpassword.
	joins bool
}

// nouns are filed under their last letter, a longer one before any that it ends in.
var nouns = [26][]noun{
	'd' - 'a': {
		{"password", Password, true}, {"passwd", Password, true}, {"pwd", Password, true},
		{"pswd", Password, true}, {"pword", Password, false}, {"cred", SomeKey, false},
		{"seed", Token, false},
	},
	'e' - 'a': {{"passphrase", Password, true}, {"passcode", Password, true}},
	'h' - 'a': {{"auth", Hinted, true}},
	'i' - 'a': {{"api", Hinted, false}},
	'k' - 'a': {{"psk", Secret, false}},
	'l' - 'a': {{"credential", Secret, true}},
	'n' - 'a': {{"token", Token, true}, {"authorization", Token, false}, {"authentication", Hinted, false}},
	'r' - 'a': {{"bearer", Token, false}, {"pepper", Token, false}},
	's' - 'a': {
		{"pass", Password, true}, {"credentials", SomeKey, true}, {"creds", SomeKey, false},
		{"keys", Hinted, true}, {"tokens", Hinted, true}, {"secrets", Hinted, true},
		{"passwords", Hinted, true},
	},
	't' - 'a': {
		{"secret", Secret, true}, {"passwort", Password, true}, {"jwt", Hinted, false},
		{"pat", Hinted, false}, {"salt", Token, false},
	},
	'w' - 'a': {{"pw", Password, true}, {"psw", Password, false}},
	'y' - 'a': {{"key", Secret, true}},
}

// Role is what a word after the noun does to a name.
type Role uint8

const (
	// OtherWord is any word that is not known to do either.
	OtherWord Role = iota
	// Variant leaves the meaning alone: token_value, KEY_PROD.
	Variant
	// Attribute is about the credential, not the credential: key_id, password_hash.
	Attribute
)

// RoleOf returns the role of a word that follows a credential's noun.
func RoleOf(word string) Role {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "a", "admin", "again", "b", "base", "bytes", "c", "clear", "confirm", "confirmation", "correct", "current",
		"data", "default", "dev", "development", "encoded", "eql", "equal", "equals", "good", "hex", "is", "live",
		"local", "login", "must", "new", "old", "one", "phrase", "plain", "plaintext", "primary", "prod",
		"production", "raw", "repeat", "root", "sandbox", "secondary", "should", "stage", "staging", "str",
		"string", "test", "text", "two", "user", "v", "val", "valid", "value", "wd", "word":
		return Variant
	case "account", "addr", "address", "age", "alg", "algo", "algorithm", "alias", "arn", "at", "attr", "attribute",
		"audience", "bucket", "caption", "cases", "cert", "certificate", "challenge", "changed", "char", "chars",
		"checksum", "ciphertext", "class", "cmd", "code", "col", "color", "column", "command", "commit", "count",
		"crc", "crt", "csr", "date", "desc", "description", "descriptor", "digest", "dir", "directory", "disabled",
		"domain", "email", "enabled", "encrypted", "endpoint", "env", "err", "error", "etag", "example",
		"expiration", "expires", "expiry", "field", "fields", "file", "filename", "files", "fingerprint", "folder",
		"format", "group", "guid", "hash", "hashed", "hashes", "header", "help", "hint", "host", "hostname", "icon",
		"id", "identifier", "ids", "idx", "image", "index", "integrity", "issuer", "iv", "kind", "label", "len",
		"length", "lifetime", "limit", "location", "map", "mask", "max", "md", "message", "method", "min",
		"minutes", "mode", "ms", "msg", "name", "names", "nonce", "org", "organization", "param", "parameter",
		"path", "paths", "pattern", "placeholder", "policy", "port", "prefix", "project", "prompt", "prop",
		"property", "provider", "pub", "public", "re", "ref", "reference", "refs", "regex", "regexp", "region",
		"request", "required", "reset", "rev", "revision", "rule", "rx", "sample", "scheme", "scope", "seconds",
		"selector", "server", "set", "sha", "sid", "sig", "signature", "size", "slot", "sock", "socket", "strength",
		"subscription", "suffix", "tag", "template", "tenant", "tests", "thumbprint", "time", "timeout",
		"timestamp", "title", "tooltip", "trace", "ttl", "type", "types", "uid", "uri", "url", "urls", "usage",
		"username", "uuid", "var", "variable", "vector", "vectors", "version":
		return Attribute
	}
	return OtherWord
}

// GradeKeyAfter returns the grade of "key" after a qualifier.
func GradeKeyAfter(qualifier string) Grade {
	var buffer fold.Buffer
	switch string(buffer.Of(qualifier)) {
	case "encryption", "hmac", "jwt", "master", "pass", "secret", "shared", "signing":
		return Secret
	case "access", "account", "admin", "api", "app", "application", "auth", "client", "consumer", "deploy", "dev",
		"developer", "ingest", "ingestion", "integration", "licence", "license", "priv", "private", "rest", "sdk",
		"security", "service", "subscription", "token", "unseal", "webhook", "write":
		return Token
	case "action", "alt", "annotation", "apt", "asset", "attribute", "bad", "blob", "build", "cache", "child",
		"column", "commit", "compare", "comparison", "component", "config", "content", "context", "correlation",
		"ctrl", "ctx", "cursor", "dedup", "dedupe", "dns", "doc", "document", "dummy", "element", "end", "entity",
		"entry", "event", "example", "expected", "fake", "field", "file", "first", "foreign", "form", "gpg",
		"group", "hash", "host", "hot", "idempotency", "idempotent", "index", "instance", "instrumentation",
		"invalid", "issue", "item", "jira", "job", "kms", "known", "label", "last", "layer", "lock", "lookup",
		"manager", "map", "marker", "max", "message", "meta", "min", "mock", "model", "modifier", "module", "next",
		"node", "object", "order", "page", "parent", "partition", "path", "pgp", "prev", "project", "property",
		"query", "range", "receive", "record", "recv", "redis", "reg", "registry", "release", "repo", "request",
		"resource", "route", "row", "sample", "search", "setting", "settings", "shift", "short", "shortcut", "site",
		"socket", "sort", "ssh", "start", "state", "tag", "task", "trace", "translation", "type", "unique", "view",
		"want", "websocket", "wrong":
		return Excluded
	case "don", "hoc", "joc", "mon", "tur", "whis":
		return Excluded // words that only end in "key"
	case "", "a", "const", "data", "final", "get", "let", "my", "new", "primary", "self", "session", "set", "static",
		"string", "test", "the", "this", "var", "with":
		return Hinted
	}
	return SomeKey
}

// IsPublicWord reports whether the word marks what follows as published, or as no longer a credential.
func IsPublicWord(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "anon", "enc", "encrypted", "hashed", "masked", "pub", "public", "publishable", "redacted", "verifier",
		"verifying":
		return true
	}
	return false
}

// isCursor reports whether a "token" after the word marks a place or a request, and grants nothing.
func isCursor(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "anti", "authenticity", "backward", "bos", "cancel", "cancellation", "change", "continuation", "continue",
		"csrf", "cursor", "design", "end", "eos", "forward", "idempotency", "input", "key", "lexer", "lock",
		"marker", "next", "output", "pad", "page", "pagination", "paging", "prev", "previous", "resume", "start",
		"sync", "unk", "xsrf":
		return true
	}
	return false
}

// isOtherPass reports whether a "pass" after the word is a round, a success or part of another word.
func isOtherPass(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "all", "ask", "band", "by", "can", "com", "compiler", "depth", "did", "does", "draw", "each", "encom",
		"first", "high", "last", "low", "multi", "must", "n", "next", "not", "one", "over", "per", "post", "pre",
		"render", "second", "shadow", "should", "single", "sur", "tests", "third", "this", "to", "total", "tres",
		"two", "under", "will":
		return true
	}
	return false
}

// isWholeApplication reports whether a "salt" after the word is a secret, unlike one that is stored beside a hash.
func isWholeApplication(word string) bool {
	return fold.HasSuffix(word, "api", "app", "auth", "cookie", "encryption", "hash", "nonce", "secret", "security",
		"session", "signing", "token")
}

package sensitive

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// HoldsCredential decides a file whose name is ambiguous by its content.
func HoldsCredential(file string, head []byte) bool {
	text := string(head)
	name := strings.ToLower(path.Base(file))
	switch {
	case strings.Contains(text, "PRIVATE KEY-----"), strings.Contains(text, "PRIVATE KEY BLOCK-----"),
		strings.Contains(text, "AGE-SECRET-KEY-"), strings.Contains(text, "OpenVPN Static key"):
		return true
	case strings.Contains(text, "-----BEGIN "), strings.HasPrefix(text, "PK\x03\x04"), strings.HasPrefix(text, "ssh-"):
		return false // certificates, public keys, and Keynote's .key
	case strings.ContainsRune(text, 0):
		return words.Like(name, "*.key *.p8 *.jks *.keystore")
	case name == ".htpasswd":
		return strings.Contains(text, ":")
	case BareToken(strings.TrimSpace(text)):
		return true
	}
	endsEntry := func(r rune) bool { return r == '\n' || r == ',' || r == '{' }
	for entry := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "><", ">\n<"), endsEntry) {
		if setsSecret(entry) {
			return true
		}
	}
	isManifest := strings.Contains(text, "kind: Secret") && words.Like(text, "*\ndata:* *\nstringData:*")
	isFilledInLater := strings.Contains(text, "{{") || strings.Contains(text, "ENC[")
	return isManifest && !isFilledInLater
}

// MayBeRenamed reports whether a file is named as keys and copies of credential files often are.
func MayBeRenamed(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return ext == "" || words.Among(ext, ".json .txt .bak .backup .old .orig .save .copy") && !Template(file)
}

// Renamed reports whether a file is by its content alone a private key, a service account's key or a dotenv file.
func Renamed(file string, head []byte) bool {
	text := strings.TrimSpace(string(head))
	if words.Like(text, "-----BEGIN* {*\"private_key\"*") {
		return strings.Contains(text, "PRIVATE KEY")
	}
	assigns := false
	for line := range strings.Lines(text) {
		name, _, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		switch {
		case line[0] == '#', strings.TrimSpace(line) == "":
		case !found || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "":
			return false
		default:
			assigns = true
		}
	}
	return assigns && HoldsCredential(file, head)
}

// BareToken reports whether a whole file is a single key, as Rails and Docker secrets are.
func BareToken(text string) bool {
	isOneWord := !strings.ContainsAny(strings.TrimRight(text, "="), " \t\n={<:")
	return isOneWord && len(text) >= 12 && strings.ContainsAny(text, "0123456789")
}

// setsSecret reports whether a line of a settings file gives a secret name a real value.
func setsSecret(line string) bool {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
		return false
	}
	if _, address, ok := strings.Cut(line, "://"); ok {
		address, _, _ = strings.Cut(address, "/")
		login, _, hasLogin := strings.Cut(address, "@")
		if _, password, _ := strings.Cut(login, ":"); hasLogin && realValue(password) {
			return true
		}
	}
	if _, setting, ok := strings.Cut(line, ":_"); ok { // //registry/:_authToken=
		line = setting
	}
	end := strings.IndexAny(line, "=:>")
	if end < 0 {
		end = strings.LastIndexByte(line, ' ')
	}
	if end < 0 {
		return false
	}
	name := strings.Trim(line[:end], "\"'<- \t\ufeff")
	name = strings.ToLower(name[strings.LastIndexAny(name, " .")+1:])
	namesSecret := SecretVariable(name) || words.Among(name, "auth _auth pass client-key-data npmauthident")
	value := strings.Trim(line[end+1:], "\"'} \t")
	// Bundler keeps USER:PASSWORD under the name of its host.
	isGemLogin := words.Like(name, "bundle_*__*") && strings.Contains(value, ":") && !strings.Contains(value, "/")
	return (namesSecret && name != "always-auth" || isGemLogin) && realValue(value)
}

func realValue(value string) bool {
	const standIns = "true false null none enc[* var.* your* change*me* replace* xxx* todo " +
		"*example* *placeholder* *...*"
	if len(value) < 4 || strings.Count(value, " ") >= 2 {
		return false
	}
	isReference := strings.ContainsAny(value[:1], "$<[%")
	return !isReference && !words.Like(strings.ToLower(value), standIns)
}

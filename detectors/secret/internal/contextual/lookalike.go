package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
)

// isExpression reports whether an unquoted value is code. Only in a setting can brackets be part of a password.
func isExpression(value string, setting bool) bool {
	if setting && isOdd(value) && !strings.ContainsAny(value, "()[]{}\\") && strings.Count(value, ".") < 2 && isLetter(value[1]) {
		return false
	}
	if strings.IndexByte("*&![({-@:.=?\\", value[0]) >= 0 && !isDense(value[1:]) ||
		contains(value, "->", "::", "=>", "?.", "&&", "||", "()", "[]") ||
		fold.HasSuffix(value, "!", "?") && all(value[:len(value)-1], isLetter) {
		return true
	}
	end := skip(value, 0, len(value), func(c byte) bool { return isAlnum(c) || c == '_' || c == '$' })
	if strings.ContainsAny(value, "()[]{}") {
		return !setting || fold.HasSuffix(value, "(", "[", "{", ")", "]", "}") && len(value) < 40 || !isDense(value)
	}
	return peek(value, end) == '.' && !isDigit(value[0]) && !isDense(value)
}

// isDense is true of text that is too long and random to be a name.
func isDense(s string) bool { return len(s) >= 12 && randomness.Random(s) }

// isOdd is true of text that is unlikely to be a variable's name, even if it is short.
func isOdd(s string) bool { return len(s) >= 7 && randomness.Bits(s) >= 4+len(s)/2 && !namesItself(s) }

// isConstant is true of text that is spelt LIKE_THIS.
func isConstant(value string) bool {
	return all(value, func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' || c == '=' }) && contains(value, "_")
}

// isReference reports whether the value is a variable, a template or a format, filled in later.
func isReference(value string) bool {
	if isConstant(value) && (strings.Count(value, "_") > 3 || !isDense(value) && !isOdd(value)) {
		return true // the name of an environment variable
	}
	if all(value, isNameByte) && value[0] != '_' {
		return false
	}
	if contains(value, "${", "{{", "#{", "$(", "%(", "<%", "{%", "%{", "<?", "{$", "{}", "{0}") {
		return true
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' || fold.HasPrefix(value, `\$`):
		// $ecret1 could be either, but variables are far more common.
		return all(value[1:], func(c byte) bool { return isNameByte(c) || c == ':' || c == '$' }) && !isDense(value[1:]) && !isOdd(value) ||
			contains(value, "[", "->", "::")
	case first == '<', first == '{', first == '[', first == '(':
		return strings.ContainsAny(value, ">}])") && !isDense(value[1:])
	case first == last && strings.IndexByte("%@_#*", first) >= 0, first == ':', first == '@', first == '#', first == '%':
		return !isDense(value[1:]) && (count(value, isDigit) == 0 && randomness.Bits(value) < 6 || first == last || all(value[1:], isHex))
	}
	return contains(value, "%s", "%v", "%d", "%q", `\`, ".*", ".+", "::") && !isDense(value) || strings.Count(value, `\`) > 1 ||
		strings.Contains(value, "{") && strings.Contains(value, "}") && !isDense(value)
}

// isSyntax is true of regular expressions, JSON, selectors and escaped markup.
func isSyntax(value string) bool {
	return count(value, isAlnum) < len(value)-2 && contains(value, "[^", "(?", "a-z]", "A-Z]", "a-zA", "A-Za", "[0-9", "0-9]",
		"]+", "]*", "[@", `":`, `="`, "&lt;", "&gt;", ",,") ||
		contains(value, "[type=", "[name=", "[id=", "[data-", "required|", "nullable|", "|min:", "|max:") ||
		strings.Count(value, "%")*4 > len(value)
}

// isUnsignedJWT is true of the shell of a token whose signature is missing or a stub.
func isUnsignedJWT(value string) bool {
	dot := strings.LastIndexByte(value, '.')
	return fold.HasPrefix(value, "eyj") && dot > 0 && len(value)-dot < 16 || fold.HasPrefix(value, "eyjhbgci", "eyj0exai") && dot < 0
}

// isOtherData reports whether the value has the shape of something that is no credential.
func isOtherData(value string) bool {
	return isDigest(value) || isPublicKey(value) || isLocation(value) || isNumeric(value) || isSyntax(value) || isAlgorithm(value)
}

// isAlgorithm is true of the names of encodings, digests and ciphers, which have digits as passwords do.
func isAlgorithm(value string) bool {
	end := fold.Skip(value, 0, "utf", "latin", "iso-", "base", "sha", "md", "aes", "rsa", "hmac", "hs", "rs", "es", "ed", "x509", "pkcs", "argon", "oauth")
	if end == 0 || len(value) > 24 {
		return false
	}
	rest := strings.TrimLeft(value[end:], "-_")
	digits := skip(rest, 0, len(rest), isDigit)
	switch rest[:digits] {
	case "1", "2", "5", "8", "12", "16", "32", "64", "128", "256", "384", "512", "8859", "25519":
		return digits == len(rest) || rest[digits] == '-' || rest[digits] == '_'
	}
	return digits == 0 && rest != value[end:] && isAlgorithm(rest)
}

// isDigest is true of hashes that name their algorithm, and of encrypted values.
func isDigest(value string) bool {
	return value[0] == '$' && strings.Count(value, "$") >= 3 && strings.IndexByte(value[1:], '$') < 14 ||
		contains(value, ":$2", ":$apr1$", ":$6$", "@sha256:") ||
		value[0] == '*' && len(value) == 41 ||
		len(value) == 35 && fold.HasPrefix(value, "md5") ||
		fold.HasPrefix(value, "sha1-", "sha256-", "sha384-", "sha512-", "sha1:", "sha256:", "sha512:", "md5:", "h1:", "sha1$", "md5$",
			"pbkdf2", "argon2", "bcrypt",
			"scrypt", "scram-sha", "$p$", "$h$", "{sha", "{ssha", "{md5", "{crypt", "{bcrypt", "{cipher", "enc(", "enc[",
			"encrypted:", "vault:", "u2fsdgvk")
}

// isPublicKey is true of the fixed first bytes of public keys and certificates.
// Private keys in these encodings have detectors of their own.
func isPublicKey(value string) bool {
	return fold.HasPrefix(value, "mii", "migf", "migj", "mfkw", "mfww", "mhyw", "mcow", "aaaab3nza", "aaaac3nza", "aaaae2vj",
		"ls0tls1", "-----") && len(value) > 40 ||
		len(value) > 64 && fold.HasPrefix(value, "302e0201", "30770201", "30780201", "3081", "3082") && all(value, isHex) ||
		fold.HasPrefix(value, "ssh-", "ecdsa-", "pubkey") ||
		len(value) == 42 && fold.HasPrefix(value, "0x") // an Ethereum address
}

// isLocation is true of URLs, paths, file names and mail addresses.
func isLocation(value string) bool {
	if contains(value, "://", ":\\") || fold.HasPrefix(value, "./", "../", "~/", "arn:", "urn:", "file:", "env:", "data:", "classpath:",
		"github:", "npm:", "workspace:") {
		return true
	}
	if dot := strings.LastIndexByte(value, '.'); dot > 0 && isSuffix(value[dot+1:]) {
		return true
	}
	if !strings.Contains(value, "/") {
		return false
	}
	// Base64 has slashes too, but no words between them.
	words, parts := 0, 0
	for part := range strings.SplitSeq(value, "/") {
		parts++
		if len(part) >= 3 && count(part, isUpper) <= 1 && randomness.Bits(part) < 2 {
			words++
		}
	}
	return words >= 2 || words == 1 && (parts <= 3 && len(value) < 24 || value[0] == '/' && len(value) < 40)
}

// isSuffix reports whether the word is a common file extension or top-level domain.
func isSuffix(word string) bool {
	switch word {
	case "asc", "cer", "cfg", "com", "conf", "crt", "css", "dat", "der", "dev", "env", "go", "gpg", "html", "ini", "io",
		"jks", "jpg", "js", "json",
		"key", "local", "log", "md", "net", "org", "p12", "p8", "pem", "pfx", "php", "png", "pub", "py", "rb", "sh", "svg", "ts",
		"txt", "xml", "yaml", "yml":
		return true
	}
	return false
}

// isNumeric is true of dates, versions, addresses and hexadecimal constants.
func isNumeric(value string) bool {
	if fold.HasPrefix(value, "0x") {
		return len(value) <= 20
	}
	return !all(value, isDigit) && len(value) < 36 &&
		all(value, func(c byte) bool { return isDigit(c) || strings.IndexByte(".-:/+TZv^~", c) >= 0 })
}

package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
)

// isExpression reports whether an unquoted value is code. Only in a setting can brackets be part of a password.
func isExpression(value string, setting bool) bool {
	hasBrackets := strings.ContainsAny(value, "()[]{}")
	isPlain := !hasBrackets && !strings.Contains(value, `\`) && strings.Count(value, ".") < 2
	switch {
	case setting && isPlain && isOdd(value) && isLetter(value[1]):
		return false
	case setting && isPlain && isDottedPassword(value):
		return false
	case strings.IndexByte(`*&![({-@:.=?\`, value[0]) >= 0 && !isDense(value[1:]):
		return true
	case contains(value, "->", "::", "=>", "?.", "&&", "||", "()", "[]"):
		return true
	case fold.HasSuffix(value, "!", "?") && all(value[:len(value)-1], isLetter):
		return true
	case hasBrackets:
		endsInBracket := fold.HasSuffix(value, "(", "[", "{", ")", "]", "}") && len(value) < 40
		return !setting || endsInBracket || !isDense(value)
	}
	end := skip(value, 0, len(value), func(c byte) bool { return isAlnum(c) || c == '_' || c == '$' })
	return peek(value, end) == '.' && !isDigit(value[0]) && !isDense(value)
}

// isDottedPassword is true of two words and a number, as in otter.lake87. A member's name seldom ends so.
func isDottedPassword(value string) bool {
	first, second, found := strings.Cut(value, ".")
	return found && all(first, isLetter) && all(second, isAlnum) && hasPasswordShape(first+second)
}

// isDense is true of text that is too long and random to be a name.
func isDense(s string) bool { return len(s) >= 12 && randomness.Random(s) }

// isOdd is true of text that is unlikely to be a variable's name, even if it is short.
func isOdd(s string) bool { return len(s) >= 7 && randomness.Bits(s) >= 4+len(s)/2 && !namesItself(s) }

// isConstant is true of text that is spelt LIKE_THIS.
func isConstant(value string) bool {
	inConstant := func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' || c == '=' }
	return contains(value, "_") && all(value, inConstant)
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
	first, rest := value[0], value[1:]
	isEnclosed := first == value[len(value)-1]
	switch {
	case first == '$' || fold.HasPrefix(value, `\$`):
		// $ecret1 could be either, but variables are far more common.
		isName := all(rest, func(c byte) bool { return isNameByte(c) || c == ':' || c == '$' })
		return contains(value, "[", "->", "::") || isName && !isDense(rest) && !isOdd(value)
	case first == '<', first == '{', first == '[', first == '(':
		return strings.ContainsAny(value, ">}])") && !isDense(rest)
	case first == ':', first == '@', first == '#', first == '%', isEnclosed && (first == '_' || first == '*'):
		isWords := count(value, isDigit) == 0 && randomness.Bits(value) < 6
		return !isDense(rest) && (isWords || isEnclosed || all(rest, isHex))
	}
	hasBraces := contains(value, "{") && contains(value, "}")
	isFormat := hasBraces || contains(value, "%s", "%v", "%d", "%q", `\`, ".*", ".+", "::")
	// JSON doubles a password's backslash, and puts one before its quote.
	backslashes := strings.Count(value, `\`) - strings.Count(value, `\\`) - strings.Count(value, `\"`)
	return isFormat && !isDense(value) || backslashes > 1
}

// isSyntax is true of regular expressions, JSON, selectors and escaped markup.
func isSyntax(value string) bool {
	if contains(value, "[type=", "[name=", "[id=", "[data-", "required|", "nullable|", "|min:", "|max:", ".#") {
		return true
	}
	return strings.Count(value, "%")*4 > len(value) || count(value, isAlnum) < len(value)-2 && contains(value,
		"[^", "(?", "a-z]", "A-Z]", "a-zA", "A-Za", "[0-9", "0-9]", "]+", "]*", "[@", `":`, `="`, "&lt;", "&gt;", ",,")
}

// isUnsignedJWT is true of the shell of a token whose signature is missing or a stub.
func isUnsignedJWT(value string) bool {
	dot := strings.LastIndexByte(value, '.')
	if dot < 0 {
		return fold.HasPrefix(value, "eyjhbgci", "eyj0exai")
	}
	return fold.HasPrefix(value, "eyj") && len(value)-dot < 16
}

// isOtherData reports whether the value has the shape of something that is no credential.
func isOtherData(value string) bool {
	switch {
	case isDigest(value), isEncrypted(value), isPublicKey(value), isLocation(value):
		return true
	case isNumeric(value), isSyntax(value), isAlgorithm(value), isConstraint(value):
		return true
	}
	return false
}

// isConstraint is true of the names that database tools generate for keys and indexes.
func isConstraint(value string) bool {
	kind, _, found := strings.Cut(value, "_")
	return found && words.Among(kind, "FK PK UK UQ IDX IX REL CHK DF UNIQ fk idx uniq") && all(value, isNameByte)
}

// isAlgorithm is true of the names of encodings, digests and ciphers, which have digits as passwords do.
func isAlgorithm(value string) bool {
	end := fold.Skip(value, 0, "utf", "latin", "iso-", "base", "sha", "md", "aes", "rsa", "hmac", "hs", "rs",
		"es", "ed", "x509", "pkcs", "argon", "oauth")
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

// isDigest is true of hashes that name their algorithm, or that have their salt beside them.
func isDigest(value string) bool {
	switch {
	case isCrypt(value), contains(value, ":$2", ":$apr1$", ":$6$", "@sha256:"):
		return true
	case len(value) == 41 && value[0] == '*', len(value) == 35 && fold.HasPrefix(value, "md5"):
		return true // MySQL's and PostgreSQL's
	case len(value) > 40 && value[0] == '!' && all(value[1:], isAlnum):
		return true // Django's mark of an account with no password
	case len(value) >= 64 && fold.HasPrefix(value, "aqaaaae", "aqaaaai"):
		return true // ASP.NET's
	}
	if scheme, _, found := strings.Cut(value[1:], "}"); found && value[0] == '{' {
		return scheme != "noop" && len(scheme) <= 24 && all(scheme, isNameByte)
	}
	if rounds, rest, _ := strings.Cut(value, ":"); strings.HasSuffix(rounds, "000") && all(rounds, isDigit) {
		return strings.Count(rest, ":") == 1
	}
	return fold.HasPrefix(value, "sha1-", "sha256-", "sha384-", "sha512-", "sha1:", "sha256:", "sha512:", "md5:", "h1:",
		"pbkdf2", "grub.pbkdf2", "argon2", "bcrypt", "scrypt", "scram-sha")
}

// isCrypt is true of a hash whose scheme is set off with dollar signs: $2b$10$..., sha256$salt$...
func isCrypt(value string) bool {
	scheme, rest, found := strings.Cut(strings.TrimLeft(value, `$\!`), "$")
	scheme = strings.TrimSuffix(scheme, `\`)
	if !found || !all(scheme, isNameByte) {
		return false
	}
	isKnown := fold.Contains(scheme, "sha", "md5", "crypt", "argon", "pbkdf") ||
		words.Among(scheme, "1 2 2a 2b 2x 2y 3 5 6 7 8 9 y gy apr1 P H S A")
	if !strings.HasPrefix(strings.TrimLeft(value, `\!`), "$") {
		return isKnown && len(scheme) >= 3 && strings.Contains(rest, "$")
	}
	return isKnown && len(rest) >= 8 || len(scheme) < 14 && strings.Contains(rest, "$")
}

// isEncrypted is true of what tools that encrypt settings put in a value's place.
func isEncrypted(value string) bool {
	return fold.HasPrefix(value, "enc(", "enc[", "encrypted:", "vault:", "u2fsdgvk")
}

// isPublicKey is true of the fixed first bytes of public keys and certificates.
// Private keys in these encodings have detectors of their own.
func isPublicKey(value string) bool {
	switch {
	case fold.HasPrefix(value, "ssh-", "ecdsa-", "pubkey"):
		return true
	case len(value) == 42 && fold.HasPrefix(value, "0x"):
		return true // an Ethereum address
	case len(value) > 64 && fold.HasPrefix(value, "302e0201", "30770201", "30780201", "3081", "3082"):
		return all(value, isHex)
	}
	return len(value) > 40 && fold.HasPrefix(value, "mii", "migf", "migj", "mfkw", "mfww", "mhyw", "mcow",
		"age1", "aaaab3nza", "aaaac3nza", "aaaae2vj", "ls0tls1", "-----")
}

// isLocation is true of URLs, paths, file names and mail addresses.
func isLocation(value string) bool {
	if contains(value, "://", `:\`) || fold.HasPrefix(value, "./", "../", "~/", "arn:", "urn:", "file:", "env:",
		"data:", "classpath:", "github:", "npm:", "workspace:") {
		return true
	}
	if dot := strings.LastIndexByte(value, '.'); dot > 0 && isSuffix(value[dot+1:]) {
		return true
	}
	if !strings.Contains(value, "/") {
		return false
	}
	// Base64 has slashes too, but no words between them.
	named, parts := 0, 0
	for part := range strings.SplitSeq(value, "/") {
		parts++
		isName := count(part, isUpper) <= 1 && !all(part, isDigit)
		if len(part) >= 3 && isName && randomness.Bits(part) < 2 {
			named++
		}
	}
	isShort := parts <= 3 && len(value) < 24 || value[0] == '/' && len(value) < 40
	return named >= 2 || named == 1 && isShort
}

// isSuffix reports whether the word is a common file extension or top-level domain.
func isSuffix(word string) bool {
	switch word {
	case "asc", "cer", "cfg", "com", "conf", "crt", "css", "dat", "der", "dev", "env", "go", "gpg", "html", "ini",
		"io", "jks", "jpg", "js", "json", "key", "local", "log", "md", "net", "org", "p12", "p8", "pem", "pfx", "php",
		"png", "pub", "py", "rb", "sh", "svg", "ts", "txt", "xml", "yaml", "yml":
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
		all(value, func(c byte) bool { return isDigit(c) || strings.IndexByte("._-:/+TZv^~", c) >= 0 })
}

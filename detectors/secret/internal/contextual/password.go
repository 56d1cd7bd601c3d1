package contextual

import (
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// isChosen reports whether a person might have picked the value as a password.
func isChosen(value string, k sensitive.Grade, quoted bool, bits int) bool {
	letters, digits := count(value, isLetter), count(value, isDigit)
	symbols := count(value, func(c byte) bool { return !isNameByte(c) && c != '/' && c != ':' })
	isPassword := k == sensitive.Password
	switch {
	case len(value) > maxChosen, randomness.Patterned(value):
		return false
	case IsStock(value) && (len(value) < 12 || !isComplex(value)):
		return false
	case !isPassword && hasAssignment(value):
		return false // --secret id=npm names a secret
	case letters == 0:
		return digits+symbols == len(value) && symbols <= 2 && isPIN(digits, isPassword, quoted)
	case digits > 0 || symbols > 0:
		// With words joined by dots, dashes or underscores, it is likelier a name.
		joined := letters+digits+symbols < len(value)
		isField := symbols == 0 && namesItself(value)
		isName := joined && symbols == 0 && bits <= len(value)/2
		if letters < 2 || isName && (!isPassword || isField) {
			return false
		}
		if quoted && isPassword {
			return len(value) >= 5 || !joined
		}
		return len(value) >= 5 && !isField
	case namesItself(value), isCaption(value):
		return false
	case bits+caseBits(value) >= wordBits(value):
		return isPassword || len(value) >= 8
	case !isPassword:
		return false
	}
	// Plain words are a password only if they cannot be a variable or a caption.
	if all(value, isLower) {
		return len(value) >= 6 || quoted && bits >= 0
	}
	return isDiceware(value, "-") || quoted && isDiceware(value, "_")
}

// maxChosen is the longest password that a person types.
const maxChosen = 64

// isPIN reports whether so many digits are likelier a code than a count or a port.
func isPIN(digits int, isPassword, quoted bool) bool {
	switch {
	case isPassword && quoted:
		return digits >= minChosen
	case isPassword:
		return digits >= 5
	}
	return quoted && digits >= 6
}

// hasPasswordShape is true of words with the digits or symbols that password rules ask for, as few
// variables and fields have. Such a value counts even where it could be code: {user: bob, password: Otter1987}.
func hasPasswordShape(value string) bool {
	letters, digits := count(value, isLetter), count(value, isDigit)
	switch {
	case len(value) < 8, len(value) > maxChosen/2, letters < 3, digits == 0:
		return false
	case !isAlnum(value[0]), strings.ContainsAny(value, "./:=()[]{}<>|,"):
		return false
	case digits == 1 && (!isUpper(value[0]) || isLetter(value[len(value)-1])):
		return false // a numbered variable, or a type such as Uint8Array
	case fold.Contains(value, "base32", "base64", "sha1", "sha256", "sha512", "md5", "utf8", "utf16", "utf-", "int16",
		"int32", "int64", "x509", "25519", "pkcs", "test"):
		return false
	}
	return !namesItself(value) && !IsStock(value) && !randomness.Patterned(value)
}

// isPunctuatedPassword is true of a password whose odd signs make it look like a path, an escape or
// code, as Otter/1987 does. Its capitals, small letters and digits give it away.
func isPunctuatedPassword(value string, quoted bool) bool {
	const maxSigns = 5
	if len(value) > maxChosen || all(strings.TrimRight(value, "="), isNameByte) || count(value, isDigit) < 2 {
		return false
	}
	core := strings.Map(keepAlnum, value)
	signs, spaces := len(value)-len(core), strings.Count(value, " ")
	switch {
	case signs > maxSigns, spaces > 1, spaces == signs, strings.Count(value, "/") > 1:
		return false
	case strings.IndexByte(`$%<{[(/\.`, value[0]) >= 0, contains(value, "${", "{{", "$(", "%s", "->", "::", "."):
		return false
	case !quoted && strings.IndexByte("()[]{},;", value[len(value)-1]) >= 0:
		return false // a call, an index or the end of a statement
	}
	isMixed := count(core, isUpper) > 0 && count(core, isLower) >= 3
	if !isMixed || !hasPasswordShape(core) {
		return false
	}
	return !IsPlaceholder(value) && !isDigest(value) && !isEncrypted(value)
}

func keepAlnum(r rune) rune {
	if r > unicode.MaxASCII || !isAlnum(byte(r)) {
		return -1
	}
	return r
}

// isScrambled is true of a short value that is too odd to be the name of a field to look up.
func isScrambled(value string, bits int) bool {
	if len(value) < 6 || len(value) < 8 && all(value, isLower) {
		return false
	}
	isPlain := isLetter(value[0]) && !strings.ContainsAny(value, "-_./:=()[]")
	return isPlain && bits >= 4+len(value) && !namesItself(value)
}

// isPassphrase is true of several words that read as no caption or message does.
func isPassphrase(value string) bool {
	spaces := strings.Count(value, " ")
	if spaces*4 >= len(value) || isUpper(value[0]) || spaces+count(value, isAlnum) < len(value) {
		return false
	}
	return !namesItself(value) && randomness.Bits(value) >= max(12, len(value))
}

// isDiceware is true of three or more unrelated words: quince-ladder-nine. A message or a name has
// short words of grammar, or words of the trade.
func isDiceware(value, joint string) bool {
	words := 0
	for word := range strings.SplitSeq(value, joint) {
		isTrade := IsStock(word) || sensitive.RoleOf(word) == sensitive.Attribute
		if len(word) < 4 || !all(word[1:], isLower) || isTrade {
			return false
		}
		words++
	}
	return words >= 3
}

// appPasswordEnd returns the end of the groups of four at i in which Google and WordPress show an app password, or i.
func appPasswordEnd(s string, i int) int {
	const group = len("abcd ")
	groups := 0
	for at := i; groups <= 6 && skip(s, at, group, isAlnum) == at+group-1; at += group {
		if groups++; peek(s, at+group-1) != ' ' {
			break
		}
	}
	if end := i + groups*group - 1; (groups == 4 || groups == 6) && randomness.Bits(s[i:end]) >= 2*groups {
		return end
	}
	return i
}

func isAppPassword(value string) bool {
	return appPasswordEnd(value, 0) == len(value) && !IsPlaceholder(value) && !randomness.Patterned(value)
}

// caseBits is what the model gives a value for having few capitals among its
// letters. That is no sign of language in a password, which people capitalise as they do words.
func caseBits(value string) int {
	if capitals := count(value, isUpper); capitals > 0 && all(value, isLetter) {
		return max(count(value, isLower)-3*capitals, 0)
	}
	return 0
}

// wordBits is the score above which a run of letters is unlikely to be a word or a variable.
func wordBits(value string) int { return 3 + len(value)/3 }

func isWord(value string) bool {
	return len(value) <= sensitive.MaxName && all(value, isLetter) && randomness.Bits(value) < wordBits(value)
}

// isComplex reports whether the value has three of: capitals, small letters, digits, symbols.
func isComplex(value string) bool {
	capitals, small, digits := count(value, isUpper), count(value, isLower), count(value, isDigit)
	symbols := len(value) - count(value, isNameByte)
	return min(capitals, 1)+min(small, 1)+min(digits, 1)+min(symbols, 1) >= 3
}

package contextual

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// sampleSize is how much of a long value is enough to judge it by.
const sampleSize = 160

// minChosen is the shortest password.
const minChosen = 4

// minGenerated is the shortest value that can be told to be random.
const minGenerated = 10

// maxHexKey is the longest key in hexadecimal. Anything longer is a dump of bytes.
const maxHexKey = 256

// grade returns the severity of a value in a place of the given kind, or zero if it is no credential.
// Where it is not certain that the text is the value, a chosen password needs a telling shape.
func grade(value string, k sensitive.Grade, quoted, certain bool) verdict.Severity {
	severity := gradeAsWritten(value, k, quoted, certain)
	if severity == 0 && certain && k == sensitive.Password && isPunctuatedPassword(value, quoted) {
		return verdict.Medium
	}
	return severity
}

func gradeAsWritten(value string, k sensitive.Grade, quoted, certain bool) verdict.Severity {
	if len(value) < shortest(k) {
		return 0
	}
	if k >= sensitive.Token && isAppPassword(value) {
		return verdict.High
	}
	sample := value[:min(len(value), sampleSize)]
	if !all(sample, func(c byte) bool { return c > ' ' && c < 0x7f }) {
		if certain && k == sensitive.Password && isPassphrase(sample) {
			return verdict.Medium
		}
		return 0
	}
	if spellsWords(sample) {
		return 0
	}
	// Base64 makes any words look random, so judge the words.
	if text, ok := decodeText(sample); ok && (k < sensitive.SomeKey || !isKeyText(text)) {
		if k < sensitive.Token {
			return 0
		}
		return grade(strings.TrimSpace(text), k, true, certain)
	}
	severity := strength(sample, k, quoted, certain)
	switch {
	case severity == 0, !quoted && isExpression(sample, certain):
		return 0
	case isReference(sample), IsPlaceholder(sample), isOtherData(sample), isUnsignedJWT(value):
		return 0
	case len(value) > maxHexKey && all(value, isHex):
		return 0
	}
	return severity
}

// spellsWords reports whether the value is words in hexadecimal, as the keys of test vectors often are.
func spellsWords(value string) bool {
	if len(value) < minNearby || !all(value, isHex) {
		return false
	}
	text, err := hex.DecodeString(value)
	isText := err == nil && all(string(text), func(c byte) bool { return isLetter(c) || c == ' ' })
	return isText && !randomness.Random(string(text))
}

// isKeyText reports whether decoded text is itself random, and neither a published example nor more base64 of words.
func isKeyText(text string) bool {
	inner, isEncoded := decodeText(text)
	return randomness.Random(text) && !isPublishedExample(text) && (!isEncoded || randomness.Random(inner))
}

// shortest returns the least length of a value that counts under a name of the given kind.
func shortest(k sensitive.Grade) int {
	switch {
	case k >= sensitive.Secret:
		return minChosen
	case k == sensitive.Token:
		return 8
	}
	return minNearby
}

// isClearlyRandom reports whether a value would count with only a hint beside it.
func isClearlyRandom(value string) bool {
	return grade(value, sensitive.Hinted, true, false) == verdict.High
}

// strength is the severity that the value's characters earn, unless it turns out to be something else.
func strength(value string, k sensitive.Grade, quoted, certain bool) verdict.Severity {
	bits := randomness.Bits(strings.TrimPrefix(value, "0x"))
	generated := isGenerated(value, k, bits) && (certain || !all(value, isDigit))
	switch {
	case generated && !isTyped(value) && !isStandIn(value):
		return verdict.High
	case generated,
		k >= sensitive.Token && isTypedKey(value, bits),
		k >= sensitive.Token && certain && bits >= 10 && isCompact(value),
		k >= sensitive.Secret && certain && isChosen(value, k, quoted, bits),
		k == sensitive.Password && quoted && isScrambled(value, bits),
		k == sensitive.Password && hasPasswordShape(value):
		return verdict.Medium
	}
	return 0
}

// isGenerated reports whether the value is long and random enough to leave no doubt.
func isGenerated(value string, k sensitive.Grade, bits int) bool {
	letters, digits := count(value, isLetter), count(value, isDigit)
	// Hexadecimal with a fair mix spells nothing, whatever the model makes of it.
	inHex := isUUID(value) || len(value) >= 12 && all(value, isHex)
	mixedHex := inHex && letters >= 3 && digits >= 3
	switch {
	case bits < 0 && !mixedHex, randomness.Patterned(value):
		return false
	case letters == len(value)-strings.Count(value, "_") && isConstant(value):
		return false
	case mixedHex && (k != sensitive.Password || len(value) >= 16):
		return true
	case digits == len(value):
		return k >= sensitive.Token && digits >= 15
	case len(value) < 16 && all(value[1:], isLower) && (isUpper(value[0]) || k == sensitive.Password):
		return false // the model knows English, so a word of another language can look random
	}
	// Short runs between separators are abbreviations and numbers, which the model finds strange too.
	joints := count(value, func(c byte) bool { return strings.IndexByte("-_.:/", c) >= 0 })
	if joints*4 > len(value) || len(value)-joints < minGenerated {
		return false
	}
	needed := 5 + min(letters+digits, 48)*2/5
	// A person's odd password should stay at medium.
	if k < sensitive.Token || k == sensitive.Password {
		needed += 4
	}
	if !all(value, isTokenByte) && k < sensitive.Secret {
		needed += 12
	}
	mayBeField := len(value) < 32 && !all(value, isAlnum) && namesItself(value)
	mayBePhrase := joints > 1 && digits == 0 && k < sensitive.Token
	if mayBeField || mayBePhrase {
		needed += 10
	}
	return bits >= needed
}

// isCompact is true of a short value that mixes letters and digits without order.
func isCompact(value string) bool {
	return len(value) >= 8 && all(value, isAlnum) && !all(value, isDigit) && !randomness.Patterned(value)
}

// decodeText returns what a value holds if it is printable text in base64.
func decodeText(value string) (string, bool) {
	value = strings.TrimRight(value, "=")
	var buffer [sampleSize]byte
	if len(value) < 6 || len(value) > sampleSize || count(value, isUpper) == 0 {
		return "", false
	}
	n, err := base64.RawStdEncoding.Decode(buffer[:], []byte(value))
	if err != nil {
		return "", false
	}
	for _, c := range buffer[:n] {
		if c >= 0x7f || c < ' ' && !isSpace(c) {
			return "", false
		}
	}
	// A short random string decodes to printable noise by chance.
	text := string(buffer[:n])
	mostlyAlnum := n >= 4 && count(text, isAlnum) >= n-2
	return text, n >= 12 || mostlyAlnum && randomness.Bits(text) < randomness.Bits(value)
}

// gradeLogin grades a password in a place that can hold nothing else, such as a URL or curl -u.
// There, one that mixes kinds of character as password rules demand is as good as random.
func gradeLogin(password string) verdict.Severity {
	severity := grade(password, sensitive.Password, true, true)
	if severity == verdict.Medium && len(password) >= 8 && (isComplex(password) || randomness.Random(password)) {
		return verdict.High
	}
	return severity
}

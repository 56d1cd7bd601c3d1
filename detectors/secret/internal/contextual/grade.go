package contextual

import (
	"encoding/base64"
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

// grade returns the severity of a value in a place of the given kind, or zero
// if it is no credential. Only a certain value can be a password that a person chose.
func grade(value string, k sensitive.Grade, quoted, certain bool) verdict.Severity {
	if len(value) < minChosen || k < sensitive.Secret && len(value) < 8 || k < sensitive.Token && len(value) < 16 {
		return 0
	}
	sample := value[:min(len(value), sampleSize)]
	if !all(sample, func(c byte) bool { return c > ' ' && c < 0x7f }) {
		if certain && k == sensitive.Password && isPassphrase(sample) {
			return verdict.Medium
		}
		return 0
	}
	// Base64 makes any words look random, so judge the words.
	if text, ok := decodeText(sample); ok && (k < sensitive.SomeKey || !randomness.Random(text)) {
		if k < sensitive.Token {
			return 0
		}
		return grade(strings.TrimSpace(text), k, true, certain)
	}
	severity := strength(sample, k, quoted, certain)
	if severity == 0 || !quoted && isExpression(sample, certain) || isReference(sample) || isPlaceholder(sample) || isOtherData(sample) ||
		isUnsignedJWT(value) || len(value) > maxHexKey && all(value, isHex) {
		return 0
	}
	return severity
}

// strength is the severity that the value's characters earn, unless it turns out to be something else.
func strength(value string, k sensitive.Grade, quoted, certain bool) verdict.Severity {
	bits := randomness.Bits(strings.TrimPrefix(value, "0x"))
	generated := isGenerated(value, k, bits) && (certain || !all(value, isDigit))
	switch {
	case generated && !isTyped(value):
		return verdict.High
	case generated, k >= sensitive.Token && isTypedKey(value, bits), certain && k >= sensitive.Secret &&
		isChosen(value, k, quoted, bits), certain && k >= sensitive.Token && bits >= 10 && isCompact(value),
		quoted && k == sensitive.Password && isScrambled(value, bits):
		return verdict.Medium
	}
	return 0
}

// isGenerated reports whether the value is long and random enough to leave no doubt.
func isGenerated(value string, k sensitive.Grade, bits int) bool {
	letters := count(value, isLetter)
	// Hexadecimal with a fair mix spells nothing, whatever the model makes of it.
	mixedHex := (isUUID(value) || len(value) >= 12 && all(value, isHex)) && letters >= 3 && count(value, isDigit) >= 3
	if bits < 0 && !mixedHex || randomness.Patterned(value) || letters == len(value)-strings.Count(value, "_") && isConstant(value) {
		return false
	}
	if mixedHex && (k != sensitive.Password || len(value) >= 16) {
		return true
	}
	if all(value, isDigit) {
		return k >= sensitive.Token && len(value) >= 15
	}
	// The model knows English, so a word of another language can look random.
	if len(value) < 16 && all(value[1:], isLower) && (isUpper(value[0]) || k == sensitive.Password) {
		return false
	}
	// Short runs between separators are abbreviations and numbers, which the model finds strange too.
	joints := count(value, func(c byte) bool { return c == '-' || c == '_' || c == '.' || c == ':' || c == '/' })
	if joints*4 > len(value) || len(value)-joints < minGenerated {
		return false
	}
	needed := 5 + min(count(value, isAlnum), 48)*2/5
	// A person's odd password should stay at medium.
	if k < sensitive.Token || k == sensitive.Password {
		needed += 4
	}
	if !all(value, isTokenByte) && k < sensitive.Secret {
		needed += 12
	}
	if len(value) < 32 && !all(value, isAlnum) && namesItself(value) || joints > 1 && count(value, isDigit) == 0 && k < sensitive.Token {
		needed += 10
	}
	return bits >= needed
}

// isScrambled is true of a short value that is too odd to be the name of a field to look up.
func isScrambled(value string, bits int) bool {
	return (len(value) >= 8 || len(value) >= 6 && !all(value, isLower)) && bits >= 4+len(value) && isLetter(value[0]) &&
		!strings.ContainsAny(value, "-_./:=()[]") && !namesItself(value)
}

// isPassphrase is true of several words that read as no caption or message does.
func isPassphrase(value string) bool {
	spaces := strings.Count(value, " ")
	return spaces > 0 && spaces*4 < len(value) && !isUpper(value[0]) && all(value, func(c byte) bool { return isAlnum(c) || c == ' ' }) &&
		!namesItself(value) && randomness.Bits(value) >= max(12, len(value))
}

// isCompact is true of a short value that mixes letters and digits without order.
func isCompact(value string) bool {
	return len(value) >= 8 && all(value, isAlnum) && !all(value, isDigit) && !randomness.Patterned(value)
}

// isChosen reports whether a person might have picked the value as a password.
func isChosen(value string, k sensitive.Grade, quoted bool, bits int) bool {
	letters, digits := count(value, isLetter), count(value, isDigit)
	symbols := count(value, func(c byte) bool { return !isNameByte(c) && c != '/' && c != ':' })
	switch {
	case len(value) > 64 || randomness.Patterned(value) || isStock(value) && (len(value) < 12 || !isComplex(value)):
		return false
	case k < sensitive.Password && hasAssignment(value):
		return false // --secret id=npm names a secret
	case letters == 0:
		return (k == sensitive.Password && (quoted || digits >= 5) || quoted && digits >= 6) && digits >= minChosen && digits+symbols == len(value) && symbols <= 2
	case digits > 0 || symbols > 0:
		// With words joined by dots, dashes or underscores, it is likelier a name.
		joined := letters+digits+symbols < len(value)
		return (len(value) >= 5 || quoted && k == sensitive.Password && !joined) && letters >= 2 && (!joined || symbols > 0 || bits > len(value)/2 || k == sensitive.Password &&
			!namesItself(value)) &&
			(quoted && k == sensitive.Password || symbols > 0 || !namesItself(value))
	case namesItself(value), isCaption(value):
		return false
	case bits+caseBits(value) >= wordBits(value):
		return k == sensitive.Password || len(value) >= 8
	}
	// A plain word is a password only if it cannot be a variable or a caption.
	return k == sensitive.Password && all(value, isLower) && (len(value) >= 6 || quoted && bits >= 0)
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
	return text, n >= 12 || count(text, isAlnum) >= n-2 && n >= 4 && randomness.Bits(text) < randomness.Bits(value)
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

// isComplex reports whether the value has three of: capitals, small letters, digits, symbols.
func isComplex(value string) bool {
	symbols := len(value) - count(value, isNameByte)
	return min(count(value, isUpper), 1)+min(count(value, isLower), 1)+min(count(value, isDigit), 1)+min(symbols, 1) >= 3
}

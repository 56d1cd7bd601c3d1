package contextual

import (
	"math/bits"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
)

// isTyped reports whether the value has a run that people type and chance hardly makes.
func isTyped(value string) bool {
	return hasTypedRun(value) || isMashed(value) || isLeet(value)
}

func hasTypedRun(value string) bool {
	return randomness.Patterned(value) ||
		contains(value, "12345", "54321", "abcde", "ABCDE", "abc123", "123abc", "qwer", "asdf")
}

// minTypedKey is the length from which a typed value is meant as a key, and not as a password.
const minTypedKey = 20

// isMashed is true of a short value that rolls along the home row, and of a long one made with a few keys.
func isMashed(value string) bool {
	if len(value) <= 24 && contains(value, "sdf", "lkj", "jkl", "kjf", "kfj") && count(value, isUpper) == 0 {
		return true
	}
	if staysUnderFingers(value) {
		return true
	}
	used := ascii.Of(value)
	distinct := bits.OnesCount64(used[0]) + bits.OnesCount64(used[1])
	return len(value) >= 20 && distinct <= 10 && !all(value, func(c byte) bool { return isHex(c) || c == '-' })
}

// staysUnderFingers is true of letters that come from the home row and the keys above it far more than by chance.
func staysUnderFingers(value string) bool {
	if !all(value, func(c byte) bool { return isLower(c) || isDigit(c) }) {
		return false
	}
	near := count(value, func(c byte) bool { return strings.IndexByte("asdfghjklwe", c) >= 0 })
	far := count(value, isLower) - near
	// A near key doubles the odds that the value was typed, and a far one quarters them.
	const bitsNeeded = 10
	return near-2*far >= bitsNeeded && !all(value, isHex)
}

// isLeet is true of words with digits for some of their letters.
func isLeet(value string) bool {
	var buffer fold.Buffer
	plain := buffer.Of(value)
	for i, c := range plain {
		if isDigit(c) {
			plain[i] = "oi2eas6t89"[c-'0']
		}
	}
	return len(value) <= len(buffer) && !all(value, isHex) && randomness.Bits(string(plain)) < 0
}

// isTypedKey is true of what people type to try a guard: as long as a key and in its
// alphabet, with no words in it, but counting or repeating instead of random.
func isTypedKey(value string, bits int) bool {
	if len(value) < minTypedKey || bits < 0 || !all(value, isNameByte) {
		return false
	}
	isMixed := count(value, isDigit) >= 4 && count(value, isLetter) >= 4
	return isMixed && isTyped(value) && !namesItself(value) && !fold.Contains(value, "test", "aaaa", "1111")
}

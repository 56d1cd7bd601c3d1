package contextual

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/urltext"
)

// Below these lengths a password needs a digit to be lifelike, and a plain word must be in use.
const minLifelike, minLifelikeWord = 6, 8

// isLifelike reports whether the doubtful value at [start, end) could be somebody's
// real password, rather than the kind that tests and manuals make up.
func (f *Finder) isLifelike(detector string, start, end int) bool {
	value := passwordIn(f.Text[start:end])
	switch {
	case detector == genericPassword && len(value) >= minTypedKey && isDense(value):
		return true // it may be a hash, or the password itself
	case detector == sessionCookie:
		return true
	case isStandIn(value) || isTriedOut(value):
		return false
	case len(value) < minLifelike:
		return len(value) > minChosen && all(value, isAlnum) && count(value, isDigit) > 0
	case all(value, isLower) && isWord(value):
		// A fixture's word is its user's or its product's name, or says what the test does to it.
		describes := fold.HasSuffix(value, "ed", "ing", "test") || namesItself(value)
		counts := len(value) >= minLifelikeWord || f.isInUse(detector, start, end)
		return counts && !describes && !f.isAlsoAName(value, start, end)
	}
	return true
}

// isInUse reports whether the password at [start, end) is given to a command, to
// another machine or to a program's environment, where fixtures are few.
func (f *Finder) isInUse(detector string, start, end int) bool {
	s := f.Text
	switch detector {
	case commandPassword:
		return true
	case urlPassword:
		return !isThisMachine(window(s, end+len("@"), end+maxGap))
	}
	nameStart := nameBytes.Start(s, max(start-len("="), 0), sensitive.MaxName)
	return peek(s, start-1) == '=' && startsSetting(s, nameStart)
}

// passwordIn undoes the encodings of a URL and of a Basic header.
func passwordIn(value string) string {
	if text, ok := decodeText(value); ok {
		if _, password, isPair := strings.Cut(text, ":"); isPair {
			return password
		}
	}
	return urltext.Unescape(value)
}

// isStandIn is IsStock for a value that is dressed up to meet a password rule: P@ssw0rd!, s3cr3t, Password12!.
func isStandIn(value string) bool {
	core := strings.TrimRightFunc(value, func(r rune) bool { return r < 'A' || !isLetter(byte(r)) })
	digits := strings.Map(keepDigit, value[len(core):])
	counts := len(digits) <= 1 || digits == "01" || digits == window("1234567890", 0, len(digits))
	if core == "" || !counts {
		return false
	}
	var buffer fold.Buffer
	if len(core) > len(buffer) {
		return false
	}
	plain := unleet(buffer.Of(core))
	joinedByAt := unleet(buffer.Of(strings.Replace(core, "@", "", 1)))
	return IsStock(plain) || isFamous(plain) || IsStock(joinedByAt) || isMisspelt(core, "password", "secret")
}

// isMisspelt reports whether the value is one of the words with a sign or a digit in place of some letter.
func isMisspelt(value string, words ...string) bool {
	at := skip(value, 0, len(value), isLetter)
	return slices.ContainsFunc(words, func(word string) bool {
		if len(value) != len(word) || at == len(word) {
			return false
		}
		return strings.EqualFold(value[:at]+word[at:at+1]+value[at+1:], word)
	})
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// unleet puts back the letters that digits and symbols stand for, and drops the other symbols.
func unleet(text []byte) string {
	plain := text[:0]
	for _, c := range text {
		if i := strings.IndexByte("013457@$", c); i >= 0 {
			plain = append(plain, "oieastas"[i])
		} else if isAlnum(c) {
			plain = append(plain, c)
		}
	}
	return string(plain)
}

// isFamous knows the passwords of jokes and of every list of bad ones.
func isFamous(word string) bool {
	switch word {
	case "asdf", "asdfgh", "correcthorsebatterystaple", "doesntmatter", "fizzbuzz", "foobared", "gopher", "hunter",
		"iloveyou", "letmein", "qwerty", "qwertyuiop", "swordfish", "troubador", "trustno", "welcome":
		return true
	}
	return false
}

// isTriedOut is true of what people type where a test wants a key, and of a cipher's key in hexadecimal.
func isTriedOut(value string) bool {
	if len(value) < minTypedKey {
		return randomness.Patterned(value) || isMashed(value)
	}
	isNumber := all(strings.TrimPrefix(value, "0x"), isHex)
	return isNumber || all(value, isTokenByte) && (hasTypedRun(value) || isMashed(value))
}

// isAlsoAName reports whether the word at [start, end) also stands nearby, and not as a password.
func (f *Finder) isAlsoAName(word string, start, end int) bool {
	const reach = 400
	for _, around := range [...]string{window(f.Text, start-reach, start), window(f.Text, end, end+reach)} {
		for line := range strings.Lines(around) {
			before, _, found := strings.Cut(strings.ToLower(line), word)
			if found && !fold.Contains(window(before, len(before)-24, len(before)), "pass", "pw", ":/") {
				return true
			}
			if found && fold.HasSuffix(before, "://") {
				return true // the user of a URL
			}
		}
	}
	return false
}

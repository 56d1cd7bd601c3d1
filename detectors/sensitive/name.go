package sensitive

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// Grade is what the name of a variable or field leads one to expect of its value, weakest first.
type Grade uint8

const (
	// Unrelated names say nothing.
	Unrelated Grade = iota
	// Excluded names are those of something else: key_id, public_key.
	Excluded
	// Hinted names are as often used for other things: key, auth, token_list.
	Hinted
	// SomeKey is a key of some sort, which may be a credential: stripe_key.
	SomeKey
	// Token holds a generated credential.
	Token
	// Secret holds a generated credential, or one that a person chose.
	Secret
	// Password mostly holds one that a person chose.
	Password
)

// MaxName is the length of the longest name. A longer run of name characters is data.
const MaxName = 96

// GradeName reads a name from its end, since the last noun says what a thing is:
// db_password is a password, and password_file is a file.
func GradeName(name string) Grade {
	switch r := readName(name); {
	case r.tail == Attribute:
		return Excluded
	case r.tail == Variant:
		return r.grade
	case r.grade == Password && fold.HasSuffix(r.noun, "password"):
		return Token // password_bob is likelier a credential than key_bob
	default:
		return min(r.grade, Hinted)
	}
}

// A reading is a name's last credential noun, its grade, and the role of the words behind it.
type reading struct {
	noun  string
	grade Grade
	tail  Role
}

func readName(name string) reading {
	if len(name) > MaxName {
		return reading{}
	}
	tail := Variant
	for rest, word := fold.CutLastWord(name); word != ""; rest, word = fold.CutLastWord(rest) {
		if grade := gradeNoun(rest, word); grade != Unrelated {
			return reading{word, grade, tail}
		}
		switch RoleOf(word) {
		case Attribute:
			if fold.HasPrefix(word, "code") && fold.HasSuffix(fold.LastWord(rest), "auth", "authorization", "secret") {
				return reading{word, SomeKey, tail}
			}
			return reading{tail: Attribute}
		case OtherWord:
			tail = OtherWord
		case Variant:
		}
	}
	return reading{}
}

// gradeNoun grades a word that ends in a credential's noun, given the text before it.
func gradeNoun(before, word string) Grade {
	for _, n := range nouns[fold.Byte(word[len(word)-1])-'a'] {
		cut := len(word) - len(n.word)
		if cut > 0 && !n.joins || !fold.At(word, cut, n.word) {
			continue
		}
		qualifier := word[:cut]
		if cut == 0 {
			before, qualifier = fold.CutLastWord(before)
		}
		return n.qualified(before, qualifier, cut > 0)
	}
	return Unrelated
}

// qualified returns the noun's grade after the qualifier, which may be joined to it as in apikey.
func (n noun) qualified(before, qualifier string, joined bool) Grade {
	encrypts := n.word == "key" && strings.EqualFold(qualifier, "enc") // whereas enc_password is encrypted
	if IsPublicWord(qualifier) && !encrypts {
		return Excluded
	}
	excluded := false
	switch n.word {
	case "key", "keys":
		return n.qualifiedKey(before, qualifier, joined)
	case "token", "tokens":
		identifiesRequest := fold.HasSuffix(before, "client", "client_") && fold.HasPrefix(qualifier, "request")
		repeatsNoun := strings.EqualFold(qualifier, "key") && GradeKeyAfter(fold.LastWord(before)) >= Token
		excluded = isCursor(qualifier) && !repeatsNoun || identifiesRequest
		if n.grade == Token && strings.EqualFold(qualifier, "password") {
			return Secret
		}
	case "pass":
		excluded = isOtherPass(qualifier)
	case "pw":
		isMnemonic := joined && !fold.HasSuffix(qualifier, "db", "root", "admin", "user", "bind")
		excluded = isOtherPass(qualifier) || isMnemonic
	case "salt":
		excluded = !isWholeApplication(qualifier)
	case "seed":
		// Most seeds start a simulation or fill a database.
		if !words.Among(strings.ToLower(qualifier), "key master mfa otp private secret signing totp wallet") {
			return Unrelated
		}
	case "password":
		isCaption := fold.HasSuffix(qualifier, "forgot", "forgotten", "lost", "show", "hide")
		excluded = isCaption || fold.HasSuffix(qualifier, "crypted", "salted", "bcrypt")
	case "auth", "pat":
		if qualifier != "" && !joined {
			return SomeKey
		}
	}
	if excluded {
		return Excluded
	}
	return n.grade
}

func (n noun) qualifiedKey(before, qualifier string, joined bool) Grade {
	if IsPublicWord(fold.LastWord(before)) {
		return Excluded
	}
	grade := GradeKeyAfter(qualifier)
	if grade == SomeKey && fold.HasSuffix(qualifier, "api", "access", "secret") {
		grade = Token
	} else if grade == SomeKey && joined {
		grade = Hinted // as likely monkey as mapskey
	}
	if n.word == "keys" && grade < Token {
		return Excluded
	}
	return min(grade, n.grade)
}

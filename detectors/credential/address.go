package credential

import (
	"strings"

	"github.com/ov-guard/ov/shared/urltext"

	"github.com/ov-guard/ov/detectors/sensitive"
)

// minTokenAsUser tells a token in a URL's user position from a login such as git.
const minTokenAsUser = 16

// PasswordsIn returns the credentials in a URL or connection string, as written
// and decoded. It is laxer than url.Parse, which refuses what database drivers accept.
func PasswordsIn(value string) []string {
	var found []string
	if _, rest, isURL := strings.Cut(value, "://"); isURL {
		found = append(found, loginSecrets(rest)...)
	} else if strings.Contains(value, "@") {
		found = append(found, loginSecrets(value)...)
	}
	for field := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("?&; ", r) }) {
		if name, text, ok := strings.Cut(field, "="); ok && field != value && sensitive.LikelySecret(name) {
			found = append(found, strings.Trim(text, `"'{}`))
		}
	}
	for _, written := range found {
		found = append(found, urltext.Unescape(written))
	}
	return found
}

// loginSecrets reads USER:PASSWORD@HOST. An unescaped @ may be in the password or
// in the path, so the text up to the first and up to the last are both returned.
func loginSecrets(address string) []string {
	var found []string
	for _, at := range []int{strings.IndexByte(address, '@'), strings.LastIndexByte(address, '@')} {
		if at < 0 {
			break
		}
		user, password, _ := strings.Cut(address[:at], ":")
		if strings.ContainsAny(user, "/ \n") {
			break
		}
		if password != "" {
			found = append(found, password)
		} else if len(user) >= minTokenAsUser {
			found = append(found, user)
		}
	}
	return found
}

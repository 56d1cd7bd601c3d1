package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/randomness"
	"github.com/ov-guard/ov/shared/verdict"
)

var awsSecretNames = [...]string{"secret_access_key", "secretaccesskey", "secret-access-key", "aws_secret_key",
	"awssecretkey", "aws_secret", "aws.secretkey"}

func isAWSSecret(value string) bool {
	return len(value) == 40 && ascii.Base64.All(value) && !all(value, isHex)
}

// besideAWSKeyID finds the secret that follows an access key id with no name, as in the console's CSV file.
func (f *Finder) besideAWSKeyID(at int) {
	const idLength = 20
	s := f.Text
	if !strings.HasPrefix(s[at:], "AKIA") || skip(s, at, idLength+1, isAlnum) != at+idLength {
		return
	}
	separates := func(c byte) bool { return isSpace(c) || isQuote(c) || c == ',' || c == ':' }
	start := skip(s, at+idLength, maxGap, separates)
	end := skip(s, start, 41, isTokenByte)
	if value := s[start:end]; isAWSSecret(value) && !IsPlaceholder(value) && randomness.Random(value) {
		f.report(awsSecretKey, verdict.Critical, start, end)
	}
}

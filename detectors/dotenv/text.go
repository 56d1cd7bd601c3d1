package dotenv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText returns a file's text, with "\n" for every line break.
func readText(file io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	switch {
	case err != nil:
		return "", err
	case len(raw) > MaxSize:
		return "", fmt.Errorf("it is over %d MiB, too large for a dotenv file", MaxSize>>20)
	case mixesEncodings(raw):
		return "", errors.New("it is UTF-16 with text in another encoding added, as `>>` adds it; " +
			"save it as UTF-8, and type the added lines again")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return withPlainBreaks(string(text)), err
}

func withPlainBreaks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// mixesEncodings finds a line of single bytes in UTF-16, which decodes without an error to Chinese characters.
// In true UTF-16 a NUL stands beside each = and each line break.
func mixesEncodings(raw []byte) bool {
	if !bytes.HasPrefix(raw, []byte("\xff\xfe")) && !bytes.HasPrefix(raw, []byte("\xfe\xff")) {
		return false
	}
	var last string
	for run := range strings.SplitSeq(string(raw[2:]), "\x00") {
		last = run
		for line := range strings.Lines(run) {
			left, value, _ := strings.Cut(line, "=")
			// A Chinese character or two can look like a short name and an = by chance.
			shortName := IsName(left[max(len(left)-1, 0):]) && isPlainASCII(value) && strings.HasSuffix(value, "\n")
			longName := len(left) >= 3 && IsName("_"+left[len(left)-3:]) && value != ""
			if shortName || longName {
				return true
			}
		}
	}
	const shortestLine = 4
	endsInPlainLine := len(last) >= shortestLine && isPlainASCII(last) && strings.HasSuffix(last, "\n")
	return endsInPlainLine || len(raw)%2 == 1
}

func isPlainASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r > '~' || r < ' ' && !strings.ContainsRune("\t\r\n", r)
	})
}

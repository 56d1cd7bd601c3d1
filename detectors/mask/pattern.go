package mask

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/secret"
)

// encoding says how a pattern's text came from a value, and so what may stand between its characters.
type encoding uint8

const (
	asIs encoding = iota
	asBase64
	asHex
)

// pattern is one form of a value. Escapes are not listed here: the matcher
// accepts them character by character, since no two encoders escape the same set.
type pattern struct {
	text string
	// required is how much of text must appear. The rest is base64's ending, masked if it follows.
	required int
	// exact is how much of text has no character whose escapes start with itself.
	exact    int
	encoding encoding
	secret   int
	// borders is nil unless text's beginning comes again in it. See bordersOf.
	borders []int32
}

// minLine keeps the "}" and blank lines of a value with many lines from being masked everywhere.
const minLine = 8

// patternsOf returns the forms in which a value, or the sensitive part of it, turns up in output.
func patternsOf(value string) []pattern {
	value = strings.TrimSpace(value)
	wholes := append([]string{value}, credential.PasswordsIn(value)...)
	for _, found := range secret.Scan(value) {
		wholes = append(wholes, value[found.Start:found.End])
	}
	slices.Sort(wholes)

	var patterns []pattern
	for _, whole := range slices.Compact(wholes) {
		// To mask a stock word would garble ordinary output, and so give the word away.
		if whole == "" || !utf8.ValidString(whole) || secret.IsStock(whole) {
			continue
		}
		patterns = append(patterns, encodingsOf(whole)...)
		// A JSON document in base64 is how registries, clusters and tokens carry a value.
		if strings.ContainsAny(whole, "\"\\\n\r\t") {
			inJSON := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(whole)
			patterns = append(patterns, encodingsOf(inJSON)...)
		}
		for _, part := range append(LinesOf(whole), whole) {
			for _, text := range RequotingsOf(part) {
				patterns = append(patterns, pattern{text: text, required: len(text)})
			}
		}
	}
	return patterns
}

func encodingsOf(value string) []pattern {
	lower := hex.EncodeToString([]byte(value))
	patterns := []pattern{
		{text: lower, required: len(lower), encoding: asHex},
		{text: strings.ToUpper(lower), required: len(lower), encoding: asHex},
	}
	// The value may start at any byte of a group of three. Only characters
	// whose six bits all come from the value are the same in every surrounding.
	padded := append(make([]byte, 2, 2+len(value)), value...)
	for before := range 3 {
		first, last := (before*8+5)/6, (before+len(value))*8/6
		standard := base64.StdEncoding.EncodeToString(padded[2-before:])[first:]
		patterns = append(patterns, pattern{text: standard, required: last - first, encoding: asBase64})
		if forURLs := strings.ReplaceAll(strings.ReplaceAll(standard, "+", "-"), "/", "_"); forURLs != standard {
			patterns = append(patterns, pattern{text: forURLs, required: last - first, encoding: asBase64})
		}
	}
	return slices.DeleteFunc(patterns, func(p pattern) bool { return p.required < gramSize })
}

// LinesOf returns the lines of a value that has several, also when it spells its
// line breaks as \n. A PEM block's BEGIN and END lines are the same for everyone.
func LinesOf(value string) []string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(value, `\r`, "\n"), `\n`, "\n"), "\n")
	if len(lines) == 1 {
		return nil
	}
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		return len(line) < minLine || strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----")
	})
}

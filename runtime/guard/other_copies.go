package guard

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/runtime/redact"
)

// keptNowhereElse returns those of a file's secrets that are not in the vault, a credential file or Git.
func (c *call) keptNowhereElse(r rewrite, hits []redact.Hit) []redact.Hit {
	if len(hits) == 0 {
		return nil
	}
	actual := c.Disk.Resolve(r.Base())
	if c.Secrets != nil {
		rest := []byte(r.before)
		for _, kept := range c.Secrets().Without("", r.Base(), actual).Find(r.before) {
			clear(rest[kept.Start:kept.End])
		}
		hits = slices.DeleteFunc(hits, func(h redact.Hit) bool { return onlyScraps(rest[h.Start:h.End]) })
	}
	return c.notInGit(actual, r.before, hits)
}

// onlyScraps reports whether a secret is all but gone once the parts that are kept elsewhere are zeroed.
// One such part is not enough: keys of a kind share their first lines.
func onlyScraps(rest []byte) bool {
	longest := 2 // Base64 leaves a character at an end.
	if bytes.ContainsAny(rest, "\n\\") {
		longest = 7 // A key's short last line is not sought alone.
	}
	pieces := bytes.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	tooLong := func(piece []byte) bool { return len(piece) > longest }
	return bytes.IndexByte(rest, 0) >= 0 && !slices.ContainsFunc(pieces, tooLong)
}

func (c *call) notInGit(file, text string, hits []redact.Hit) []redact.Hit {
	if c.inGit == nil || len(hits) == 0 {
		return hits
	}
	var lines []string
	for _, h := range hits {
		for line := range strings.Lines(text[h.Start:h.End]) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	saved := haystack{text: c.inGit(file, lines)}
	return slices.DeleteFunc(hits, func(h redact.Hit) bool { return saved.holds(text[h.Start:h.End]) })
}

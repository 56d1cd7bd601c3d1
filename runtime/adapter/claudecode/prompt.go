package claudecode

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/shared/event"
)

// maxMentions bounds the files that one prompt makes the guards look at.
// A pasted lock file has thousands of @scope/name words.
const maxMentions = 20_000

// describePrompt adds a Read for each @file mention, which the client attaches with no tool hook.
func (e *envelope) describePrompt() {
	prompt := e.Event().Input[len(e.Event().Input)-1].Value
	e.Event().Notification = strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>")
	e.Event().Actions = e.mentionsIn(prompt)
}

func (e *envelope) mentionsIn(prompt string) (reads []event.Action) {
	seen := map[string]bool{}
	for at := 0; ; {
		next := strings.IndexByte(prompt[at:], '@')
		if next < 0 {
			return reads
		}
		at += next + 1
		if at > 1 && isWordByte(prompt[at-2]) {
			continue // An e-mail address or a package's version.
		}
		mention := mentionAt(prompt[at:])
		at += len(mention)
		if mention == "" || seen[mention] {
			continue
		}
		if len(seen) == maxMentions {
			e.Event().Truncated = true
			return reads
		}
		seen[mention] = true
		reads = append(reads, e.readsOf(strings.Trim(mention, `"`))...)
	}
}

func isWordByte(c byte) bool {
	return c < unicode.MaxASCII && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// mentionAt returns the mention that starts text: one word, or a name in double quotes.
func mentionAt(text string) string {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		if end := strings.IndexAny(quoted, "\"\n"); end >= 0 && quoted[end] == '"' {
			return text[:end+2]
		}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// readsOf returns what a mention may name: the client drops all that follows the
// last ASCII letter or digit, and takes #L10-20 as a range of lines.
func (e *envelope) readsOf(mention string) []event.Action {
	dropped := func(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) && r != '_' }
	trimmed := strings.TrimRightFunc(mention, dropped)
	reads := []event.Action{e.readOfRange(trimmed)}
	if trimmed != mention {
		reads = append(reads, e.readOfRange(mention))
	}
	return reads
}

func (e *envelope) readOfRange(mention string) event.Action {
	name, lines, _ := strings.Cut(mention, "#")
	var first, count int
	if lines, ok := strings.CutPrefix(lines, "L"); ok {
		from, to, _ := strings.Cut(lines, "-")
		first, _ = strconv.Atoi(from)
		if last, err := strconv.Atoi(to); err == nil && last >= first {
			count = last - first + 1
		}
	}
	return readOf(e.Event().Absolute(name), first, count)
}

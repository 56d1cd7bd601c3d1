package claudecode

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/shared/verdict"
)

// view is a text without what the client has wrapped around it, which would
// hide the start of a line and the end of a value from the detectors.
type view struct {
	original, plain string
	cuts            output.Cuts
}

var (
	// wrappers are the tags that the client joins to the first and last lines of a text.
	wrappers = [...]string{
		"system-reminder", "bash-input", "bash-stdout", "bash-stderr", "local-command-stdout", "local-command-stderr",
		"command-args", "tool_use_error", "event", "result", "summary",
	}
	// fileHeadings start the lines that the client puts above a file which it attaches.
	fileHeadings = [...]string{changedHeading, mentionHeading, "Result of calling the Read tool:"}
)

const (
	changedHeading = "Note: "
	mentionHeading = "Called the Read tool with the following input: "
	// signature ends the commit messages that the client asks for. A rule on addresses must not put a marker there.
	signature = "<noreply@anthropic.com>"
)

func viewOf(text string, isFile bool) view {
	v := view{original: text}
	var plain strings.Builder
	plain.Grow(len(text))
	removed := 0
	cut := func(length int, with string) {
		plain.WriteString(with)
		removed += length - len(with)
		v.cuts = v.cuts.With(plain.Len(), removed)
	}
	for line := range strings.Lines(text) {
		starts := func(heading string) bool { return strings.HasPrefix(line, heading) }
		if isFile && slices.ContainsFunc(fileHeadings[:], starts) {
			cut(len(line), "")
			continue
		}
		if length := lineNumberLength(line); length > 0 {
			cut(length, "")
			line = line[length:]
		}
		for at := strings.IndexAny(line, `<\`); at >= 0; at = strings.IndexAny(line, `<\`) {
			plain.WriteString(line[:at])
			line = line[at:]
			length := tagLength(line)
			switch {
			case length > 0:
				cut(length, "\n")
			case strings.HasPrefix(line, `\_`): // A fetched page has become Markdown, tokens and all.
				cut(1, "")
			default:
				plain.WriteByte(line[0])
			}
			line = line[max(length, 1):]
		}
		plain.WriteString(line)
	}
	v.plain = plain.String()
	return v
}

// lineNumberLength returns the length of the number and tab that start a line of a file, or 0.
func lineNumberLength(line string) int {
	const maxDigits = 6
	number := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(number, "0123456789")
	digits := len(number) - len(rest)
	if digits == 0 || digits > maxDigits || !strings.HasPrefix(rest, "\t") {
		return 0
	}
	return len(line) - len(rest) + 1
}

// tagLength returns the length of the client's tag that starts text, or 0.
func tagLength(text string) int {
	if strings.HasPrefix(text, signature) {
		return len(signature)
	}
	name, isTag := strings.CutPrefix(text, "<")
	if !isTag {
		return 0
	}
	name = strings.TrimPrefix(name, "/")
	for _, wrapper := range wrappers {
		if rest, ok := strings.CutPrefix(name, wrapper); ok && strings.HasPrefix(rest, ">") {
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

// inOriginal returns an edit of the plain text as one of the original.
func (v view) inOriginal(edit verdict.Edit) verdict.Edit {
	reachesTag := edit.End == len(v.plain) && strings.HasSuffix(v.plain, "\n")
	if edit.Start == 0 && reachesTag {
		edit.End = len(v.original)
		return edit
	}
	edit.Start, edit.End = v.cuts.Original(edit.Start), v.cuts.Original(edit.End-1)+1
	return edit
}

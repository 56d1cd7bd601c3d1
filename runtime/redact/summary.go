package redact

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// maxSummary is the length of a summary, in characters.
	maxSummary = 160
	// maxSummarised is how much of a command is scanned for one. No credential that starts in the summary is longer.
	maxSummarised = 16 << 10
	ellipsis      = "…"
)

// Summary returns one short line that says what a call is: its command, its paths, its address or its MCP tool.
// It hides all that may be a credential, whatever the threshold and the allowances. hide may take out more.
func (s Scanner) Summary(call *facts.Call, hide func(string) string) string {
	text := subjectOf(call)
	s = s.Eager()
	s.BlockAt = verdict.Low
	text, _ = output.Readable(text[:min(len(text), maxSummarised)])
	text = withoutNamedValues(hide(s.Redact(text)))
	lines, cut := commandLines(text)
	characters := []rune(strings.Join(strings.Fields(strings.Join(lines, " ↵ ")), " "))
	if len(characters) > maxSummary || cut {
		return string(characters[:min(len(characters), maxSummary)]) + ellipsis
	}
	return string(characters)
}

// commandLines returns the lines of a text up to the body of its first here-document, and whether there is one.
func commandLines(text string) (lines []string, cut bool) {
	lines = strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "\\\n", " "), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "<<") }); i >= 0 {
		return lines[:i+1], i+1 < len(lines)
	}
	return lines, false
}

func subjectOf(call *facts.Call) string {
	var subjects []string
	for _, action := range call.Actions {
		switch action.Kind {
		case event.Run, event.RunOther:
			return withoutStored(call, action.Command)
		case event.Fetch:
			return action.URL[:strings.IndexAny(action.URL+"?", "?#")]
		case event.CallServer:
			subjects = append(subjects, action.Server+" "+action.ServerTool)
		case event.StoreSecret:
		default:
			subjects = append(subjects, strings.TrimPrefix(action.Path, call.Project+"/"))
		}
	}
	return strings.Join(slices.Compact(subjects), " ")
}

// withoutStored cuts a command where it may give the vault a value, which need not look like a secret.
func withoutStored(call *facts.Call, command string) string {
	script := call.ScriptOf(command)
	if script == nil || len(script.Inert) == 0 || !call.Runs("ov") {
		return command
	}
	first := slices.MinFunc(script.Inert, func(a, b effect.Span) int { return a.Start - b.Start })
	return command[:first.Start] + ellipsis
}

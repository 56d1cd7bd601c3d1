package redact

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// formerLines returns the secrets that Git shows from earlier versions of a dotenv file, which may have none now.
func (o *Output) formerLines(text string) []secret.Finding {
	if !o.Runs("git") {
		return nil
	}
	searched, _ := output.Search{Source: output.Possible, Revisions: true, IsCredentialFile: isRealDotenv}.Values(text)
	isSetting := func(value output.Span) bool {
		before := text[strings.LastIndexByte(text[:value.Start], '\n')+1 : value.Start]
		name := strings.TrimLeft(before[strings.LastIndexByte(before, ':')+1:], "+- ")
		return !credential.OutlineOf(name + text[value.Start:value.End]).HasSecret()
	}
	spans := append(output.DiffValues(text, isRealDotenv), searched...)
	return byOrigin(credentialFileLine, slices.DeleteFunc(spans, isSetting)...)
}

// isRealDotenv reports whether a path is named like a dotenv file that is no template.
func isRealDotenv(path string) bool {
	return sensitive.Dotenv(path) && sensitive.CredentialOdds("/"+path) > sensitive.Unlikely
}

// editedLines returns the secrets on the lines that a client shows around a change to a dotenv file.
func (o *Output) editedLines(text string) []secret.Finding {
	secretLines, edited := o.secretLinesOfEdited()
	if !edited {
		return nil
	}
	var spans []output.Span
	for at, shown := range output.Lines(text) {
		line := withoutMargin(shown)
		key, value := output.SplitAssignment(line)
		// A line that the change removed is no longer in the file, so it is judged by itself.
		assigns := key != "" && strings.Contains(line, key+"=")
		hidden := secretLines[line] || assigns && credential.OutlineOf(line).HasSecret()
		if hidden && value != "" {
			spans = append(spans, output.Span{Start: at + len(shown) - len(value), End: at + len(shown)})
		}
	}
	return byOrigin(credentialFileLine, spans...)
}

// withoutMargin drops the line number or the sign with which a client shows a line.
func withoutMargin(line string) string { return strings.TrimLeft(line, "0123456789+- \t|:→\ufeff") }

// secretLinesOfEdited returns the lines with a secret in the dotenv files that the call writes, if it writes any.
func (o *Output) secretLinesOfEdited() (lines map[string]bool, edited bool) {
	if o.editedSecrets != nil {
		return o.editedSecrets, true
	}
	for _, e := range o.Effects().Effects {
		if e.Kind != effect.Write || !o.Credentials.Named(e.Path) {
			continue
		}
		d := o.Credentials.Dotenv(e.Path)
		if d == nil {
			continue
		}
		if o.editedSecrets == nil {
			o.editedSecrets = map[string]bool{}
		}
		// A value of several lines goes on until the next variable.
		number, rest, hidden := 0, d.Outline, false
		for _, line := range output.Lines(d.Text) {
			number++
			if len(rest) > 0 && rest[0].Line == number {
				hidden = false
			}
			for ; len(rest) > 0 && rest[0].Line == number; rest = rest[1:] {
				hidden = hidden || rest[0].Kind == credential.Hidden
			}
			if hidden {
				o.editedSecrets[withoutMargin(line)] = true
			}
		}
	}
	return o.editedSecrets, o.editedSecrets != nil
}

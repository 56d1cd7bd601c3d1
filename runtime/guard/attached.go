package guard

import (
	"strings"

	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// attached stops a prompt or a call after which the agent would send a credential in a file, unredacted and unasked.
func attached(c *call) []verdict.Verdict {
	for _, a := range c.Attached {
		text, _ := c.Disk.Lines(a.File.Path, a.File.FirstLine, a.File.Lines, redact.MaxText)
		if text == "" {
			continue
		}
		hits, complete := c.output.Scan([]event.Text{{Value: text}})
		var v verdict.Verdict
		switch {
		case len(hits) > 0:
			v, _ = c.about(verdict.Deny, hits)
			v.Rule = verdict.MentionCredential
		case c.credentials.Is(a.File.Path):
			v = verdict.Verdict{Decision: verdict.Deny, Rule: verdict.MentionCredentialFile}
		case !complete:
			return []verdict.Verdict{verdict.Incomplete.Verdict()}
		default:
			continue
		}
		v.Reason = "ov held back this command or skill: it attaches " + a.File.Path +
			", which has a credential in it. " +
			"Have it name the file without the @, so that it is read and redacted; " +
			"or move the value out with `ov vault set NAME`."
		if a.Cause == event.Changed {
			v.Reason = "ov held back your prompt: " + a.File.Path + " has a credential in it and has changed since " +
				"the agent wrote it, so the changed lines would be sent as they are. " +
				"Keep the file and go on after /clear; " +
				"or move the value out with `ov vault set NAME`."
		}
		if len(hits) > 0 {
			v.Reason += " If it is not a real credential, run `ov allow`."
		}
		return []verdict.Verdict{v}
	}
	return nil
}

const readAdvice = "ov: once you have finished editing this file, Read it (limit 1 is enough) before you do " +
	"anything else. Until then, any credential that is put in it would be sent to the model."

// maxSettingsFile is how much of a written file is looked at.
const maxSettingsFile = 64 << 10

// endWatch asks for the Read that keeps later changes to a written file from being sent, if it may get a credential.
func endWatch(c *call) []verdict.Verdict {
	for _, a := range c.Attached {
		head := string(c.Disk.Head(a.File.Path, maxSettingsFile))
		mayHoldOne := c.credentials.Named(a.File.Path) || awaitsSecret(head) || len(c.scanner.Hits(head)) > 0
		if mayHoldOne && !c.credentials.Is(a.File.Path) {
			return []verdict.Verdict{{Context: readAdvice}}
		}
	}
	return nil
}

// awaitsSecret reports whether a text gives a secret's name an empty value, a word or a string: no expression.
func awaitsSecret(text string) bool {
	for line := range strings.Lines(text) {
		at := strings.IndexAny(line, "=:")
		if at < 0 {
			continue
		}
		words, value := strings.Fields(line[:at]), strings.Trim(line[at+1:], " \t\r\n,;")
		isLiteral := !strings.ContainsAny(value, ".([{ ") || strings.ContainsAny(value[:1], `"'<`)
		if isLiteral && len(words) > 0 && sensitive.LikelySecret(strings.Trim(words[len(words)-1], `"'`)) {
			return true
		}
	}
	return false
}

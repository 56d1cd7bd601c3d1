package guard

import (
	"strings"

	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// prompt blocks a prompt that holds a credential or attaches a file that does. Its reasons are for the user.
func prompt(c *call) []verdict.Verdict {
	hits, complete := c.scanInput()
	if c.Notification && complete {
		// It is a command's output, whose first and last lines are joined to the tags around them.
		tags := strings.NewReplacer("<event>", "\n", "</event>", "\n", "<result>", "\n", "</result>", "\n")
		lines := tags.Replace(c.Input[len(c.Input)-1].Value)
		hits, complete = c.output.Scan([]event.Text{{Value: lines}})
	}
	if len(hits) > 0 {
		v, named := c.about(verdict.Deny, hits)
		v.Reason = "ov held back your prompt because it has a credential in it: " + named + ". " +
			"In another terminal, store the value with `ov vault set NAME`, " +
			"then send the prompt again with NAME in its place. " +
			"If it is not a real credential, run `ov allow` and send the prompt again."
		if c.Notification {
			v.Reason = "ov held back a background task's notification because it has a credential in it: " +
				named + ". " +
				"Ask the agent to read the task's output file, which is redacted. " +
				"If it is not a real credential, run `ov allow`."
		}
		return []verdict.Verdict{v}
	}
	for _, mention := range c.Actions {
		// The client attaches no file that is anywhere near the limit, so the rest of one does not matter.
		text, _ := c.Disk.Lines(mention.Path, mention.FirstLine, mention.Lines, redact.MaxText)
		if text == "" {
			continue // The client attaches nothing for a word such as @types/node.
		}
		if c.credentials.Is(mention.Path) {
			return []verdict.Verdict{{
				Decision: verdict.Deny, Rule: verdict.MentionCredentialFile,
				Reason: "ov held back your prompt because it attaches a credential file with @, " +
					"which would send every value in it. " +
					"Store them with `ov vault import FILE` or `ov vault set NAME`, " +
					"then send the prompt again without the @.",
			}}
		}
		hits, scanned := c.output.Scan([]event.Text{{Value: text}})
		if len(hits) > 0 {
			v, named := c.about(verdict.Deny, hits)
			v.Rule = verdict.MentionCredential
			v.Reason = "ov held back your prompt because a file that it attaches with @ has a credential in it: " +
				named + ". " +
				"Name the file without the @, and the agent reads it with the value redacted; " +
				"or move the value out with `ov vault set NAME`. " +
				"If it is not a real credential, run `ov allow` and send the prompt again."
			return []verdict.Verdict{v}
		}
		complete = complete && scanned
	}
	if !complete {
		return []verdict.Verdict{verdict.Incomplete.Verdict()}
	}
	return nil
}

package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/sed"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// The bounds of what one denial shows.
const (
	maxOutlined     = 3
	maxOutlineLines = 120
	maxSettingShown = 200
)

const appendOnNewLine = "`printf '\\nNAME=VALUE\\n' >> FILE`"

// outlines answers a denied read: it says all about the call's dotenv files but their secrets.
func (c *call) outlines() string {
	var out strings.Builder
	var files []string
	add := "`echo NAME=VALUE >> FILE`"
	for _, t := range c.Touches() {
		shown := t.Kind == effect.Show && t.From.Origin == effect.File && t.From.Machine == effect.Local
		if !shown || len(files) == maxOutlined || slices.Contains(files, t.From.Name) {
			continue
		}
		if d := c.credentials.Dotenv(t.From.Name); d != nil && d.HasSecret() {
			files = append(files, t.From.Name)
			fmt.Fprintf(&out, "\n\n%q now has these lines, with its secrets and comments left out:",
				path.Base(t.From.Name))
			c.describe(&out, d.Outline)
			if !strings.HasSuffix(d.Text, "\n") {
				add = appendOnNewLine
			}
		}
	}
	if files == nil {
		return ""
	}
	// A setting may repeat a secret, or be one by a policy's own detector.
	return c.scanner.Eager().Redact(out.String()) +
		"\n\nTo change a setting, use `sed -i 's/^NAME=.*/NAME=VALUE/' FILE`; to add one, " + add + "."
}

func (c *call) describe(out *strings.Builder, outline credential.Outline) {
	asked := func(v credential.Variable) bool {
		names := func(t event.Text) bool { return strings.Contains(t.Value, v.Name) }
		return v.Name != "" && slices.ContainsFunc(c.Input, names)
	}
	left := 0
	for i, v := range outline {
		if i < maxOutlineLines || asked(v) {
			fmt.Fprintf(out, "\n%d: %s", v.Line, describeVariable(v))
		} else {
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(out, "\n(%d more; `grep NAME FILE` shows any of them)", left)
	}
}

func describeVariable(v credential.Variable) string {
	switch {
	case v.Name == "":
		return "(a line that may hold a secret)"
	case v.Kind == credential.Hidden:
		return v.Name + " (a secret, set)"
	case v.Kind == credential.Empty:
		return v.Name + " (empty)"
	case v.Kind == credential.Placeholder:
		return v.Name + " (a placeholder, not filled in)"
	case v.Kind == credential.Reference:
		return v.Name + " (a reference, or encrypted)"
	case len(v.Value) > maxSettingShown:
		return v.Name + " (a long setting)"
	case strings.Contains(v.Value, "\n"):
		return fmt.Sprintf("%s=%q", v.Name, v.Value)
	}
	return v.Name + "=" + v.Value
}

// runsIntoSecret reports whether an append would become part of a secret, on a last line that has no line break.
func (c *call) runsIntoSecret(t *facts.Touch) bool {
	appends := t.Kind == effect.Write && t.How == effect.Append && t.Machine == effect.Local
	if !appends || !c.Does(event.Run) {
		return false
	}
	d := c.credentials.Dotenv(t.Actual)
	if d == nil || strings.HasSuffix(d.Text, "\n") || credential.OutlineOf(d.Text+"A=1\n").Keeps(d.Outline) {
		return false
	}
	// A here-document can start with a blank line.
	hasBlankLine := func(text event.Text) bool { return strings.Contains(text.Value, "\n\n") }
	if slices.ContainsFunc(c.Input, hasBlankLine) {
		return false
	}
	return !slices.ContainsFunc(c.Effects().Commands, startsWithLineBreak)
}

func startsWithLineBreak(command effect.Command) bool {
	if command.Program != "echo" && command.Program != "printf" {
		return false
	}
	for _, word := range command.Words[1:] {
		if word.Text != "-e" {
			return wildcard.MatchAny([]string{"", "\n*"}, word.Text) || strings.HasPrefix(word.Text, `\n`)
		}
	}
	return true
}

// keepsSecrets reports whether the call leaves every secret of a dotenv file as it is.
func (t touch) keepsSecrets(d *facts.Dotenv) bool {
	if !d.HasSecret() {
		return true
	}
	if t.Kind != effect.Write {
		return false
	}
	c := t.call
	if c.Does(event.Run) {
		after, known := c.editedBy(t.Actual, d.Text)
		return known && credential.OutlineOf(after).Keeps(d.Outline)
	}
	kept := false
	for _, r := range c.rewrites() {
		if r.Path == t.Path {
			if kept = len(r.Changes) > 0 && credential.OutlineOf(r.after).Keeps(d.Outline); !kept {
				break
			}
		}
	}
	return kept
}

// editedBy returns what a command line's edits in place leave of a file's text, and whether that is all it does.
func (c *call) editedBy(actual, text string) (after string, known bool) {
	script := c.Effects()
	for _, e := range script.Effects {
		if e.Kind != effect.Write || e.How == effect.Append || e.How == effect.Create || c.Locate(e).Actual != actual {
			continue
		}
		if e.How != effect.Edit || e.By == 0 {
			return "", false
		}
		if text, known = sed.Edit(script.Commands[e.By-1], text); !known {
			break
		}
	}
	return text, known
}

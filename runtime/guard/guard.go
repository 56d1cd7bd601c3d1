// Package guard turns facts about a call into verdicts. Each guard is a function
// from a call to the verdicts of the rules it breaks; Check runs them all. None writes anything.
package guard

import (
	"cmp"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Settings are what the hook's command line and a policy choose. The functions may be nil.
type Settings struct {
	hookcmd.Options
	// Detect and Rate are as in redact.Scanner.
	Detect func(text string) []secret.Finding
	Rate   func(secret.Finding) redact.Rating
	// AddedCredential returns the layer that adds an absolute path to the credential files, or "".
	AddedCredential func(path string) (layer string)
	// InGit returns a text that has those of a file's lines which Git holds.
	InGit func(file string, lines []string) string
	// Committed returns those of the values that ordinary files of the last commit hold.
	Committed func(dir string, values []string) []string
}

// Scanner returns the scanner that the settings and a project's allowances make.
func (s Settings) Scanner(at event.Place) redact.Scanner {
	allowed := allowance.Of(at.Home, at.Project)
	return redact.Scanner{BlockAt: s.BlockAt, Detect: s.Detect, Rate: s.Rate, Allowed: allowed}
}

// call is the facts of a call with the settings under which it is judged.
type call struct {
	*facts.Call
	hookcmd.Options
	credentials *facts.Credentials
	scanner     redact.Scanner
	output      *redact.Output
	inGit       func(file string, lines []string) string
	committed   func(dir string, values []string) []string
	rewritten   []rewrite
}

func newCall(known *facts.Call, s Settings) *call {
	c := &call{Call: known, Options: s.Options, credentials: known.Credentials(s.AddedCredential)}
	c.scanner, c.inGit, c.committed = s.Scanner(known.Place), s.InGit, s.Committed
	c.scanner.Known = known.Secrets
	c.output = &redact.Output{Scanner: c.scanner, Call: known, Credentials: c.credentials}
	c.output.HidesLifelike = true
	return c
}

// checks are the parts of the guards, each for one phase.
var checks = [...]struct {
	guard hookcmd.Guards
	phase event.Phase
	run   func(*call) []verdict.Verdict
}{
	{hookcmd.Secrets, event.BeforeTool, secrets},
	{hookcmd.Files, event.BeforeTool, files},
	{hookcmd.Files, event.BeforeTool, onlyCopy},
	{hookcmd.Commands, event.BeforeTool, commands},
	{hookcmd.Fetch, event.BeforeTool, fetch},
	{hookcmd.Redact, event.BeforeTool, markerWriteBack},
	{hookcmd.Redact, event.BeforeTool, largeRead},
	{hookcmd.Redact, event.AfterTool, redactResult},
	{hookcmd.Redact, event.Outgoing, redactOutgoing},
	{hookcmd.Redact, event.Prompt, prompt},
	{hookcmd.Redact, event.Prompt, attached},
	{hookcmd.Redact, event.BeforeTool, attached},
	{hookcmd.Redact, event.AfterTool, endWatch},
	{hookcmd.Commands, event.SettingsChange, settingsChange},
	{hookcmd.Redact, event.SessionStart, forgetExplanations},
}

// Check runs the guards of this package that the settings switch on.
func Check(known *facts.Call, s Settings) []verdict.Verdict {
	c := newCall(known, s)
	var verdicts []verdict.Verdict
	for _, check := range checks {
		if c.Phase != check.phase || !c.Guards.Has(check.guard) {
			continue
		}
		for _, v := range check.run(c) {
			v.Guard = cmp.Or(v.Guard, check.guard.String())
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

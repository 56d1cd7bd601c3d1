package guard

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const storeGuidance = "Store the value with the vault_create_secret tool, " +
	"or ask the user to run `ov vault set NAME`. " +
	"Have the code read the environment variable NAME, and supply it at run time with the vault_run tool or " +
	"`ov run --secret NAME -- sh -c 'COMMAND'`. " +
	"A fake token for a test passes if its random part starts with `EXAMPLE` or `xxxxxxxx`. " +
	"If the value is not a real credential, the user can accept it with `ov allow`."

// secrets denies a call that would write, run or send a credential.
func secrets(c *call) []verdict.Verdict {
	if c.Does(event.StoreSecret) {
		return nil
	}
	hits, complete := c.scanInput()
	hits = slices.DeleteFunc(hits, func(h redact.Hit) bool {
		belongs := h.Detector == secret.KnownValue && c.writesOnlyCredentialFiles()
		return belongs || c.goesNowhere(c.Input[h.Text].Value, h.Start, h.End)
	})
	if len(hits) > 0 {
		held := c.alreadyHeld()
		hits = slices.DeleteFunc(hits, func(h redact.Hit) bool { return held(c.Input[h.Text].Value[h.Start:h.End]) })
		hits = c.withoutCommittedPasswords(hits)
	}
	switch {
	case len(hits) > 0:
		v, named := c.about(verdict.Deny, hits)
		v.Reason = "ov blocked a credential: " + named + ". " + storeGuidance
		return []verdict.Verdict{v}
	case !complete:
		return []verdict.Verdict{verdict.Incomplete.Verdict()}
	}
	return nil
}

// withoutCommittedPasswords drops the known values that the project has committed for all its developers, as a
// compose file has its database's password. One that is a credential by its shape alone stays.
func (c *call) withoutCommittedPasswords(hits []redact.Hit) []redact.Hit {
	valueOf := func(h redact.Hit) string { return c.Input[h.Text].Value[h.Start:h.End] }
	var values []string
	for _, h := range hits {
		isPassword := h.Detector == secret.KnownValue && !strings.Contains(valueOf(h), "\n")
		if isPassword && len(secret.Scan(valueOf(h))) == 0 {
			values = append(values, valueOf(h))
		}
	}
	if c.committed == nil || values == nil {
		return hits
	}
	held := c.committed(c.Project, values)
	return slices.DeleteFunc(hits, func(h redact.Hit) bool { return slices.Contains(held, valueOf(h)) })
}

func (c *call) writesOnlyCredentialFiles() bool {
	return c.Does(event.Write) && !slices.ContainsFunc(c.Actions, func(a event.Action) bool {
		return a.Kind == event.Write && c.credentials.Odds(a.Path) == sensitive.Unlikely
	})
}

// goesNowhere reports whether bytes [start, end) of an argument are part of a
// command line that only searches for them, or only stores them in the vault.
func (c *call) goesNowhere(argument string, start, end int) bool {
	if !c.Does(event.Run) {
		return false
	}
	script := c.ScriptOf(argument)
	covers := func(s effect.Span) bool { return s.Start <= start && end <= s.End }
	return script != nil && slices.ContainsFunc(script.Inert, covers)
}

package commit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
	"github.com/ov-guard/ov/shared/verdict"
)

// maxNamed bounds the files that one reply names, and maxFingerprints the values that one record can allow.
const maxNamed, maxFingerprints = 5, 1_000

const rewriteAdvice = "Take it out of the commits that are not pushed yet: " +
	"`git reset --soft` to the last pushed one, `git restore --staged` the file, " +
	"ignore it or move the value to the vault, and commit again."

func stop(leaks []leak, scanner redact.Scanner, what, advice string) verdict.Verdict {
	var places []string
	for _, l := range firstOfEachFile(leaks) {
		file := shellword.Join(scanner.Redact(l.file))
		places = append(places, fmt.Sprintf("%s:%d (%s)", file, max(l.line, 1), l.detector))
	}
	v := verdict.Verdict{
		Decision: verdict.Deny, Guard: hookcmd.Secrets.String(), Rule: verdict.CommitCredential,
		Reason: "ov (" + verdict.CommitCredential + "): " + what + ": " + strings.Join(places, ", ") + ".",
		Advice: advice,
	}
	if slices.ContainsFunc(leaks, func(l leak) bool { return !scanner.Allowable(l.detector) }) {
		v.Lift = verdict.Never
	} else if !slices.ContainsFunc(leaks, func(l leak) bool { return l.value == "" }) {
		v.Lift = verdict.ByValue
		v.Advice += " If it is no real credential, the user can accept it with `ov allow`."
		v.Task = func(v *verdict.Verdict) {
			for _, l := range leaks[:min(len(leaks), maxFingerprints)] {
				// With no key the verdict stands, and only "ov allow" is lost.
				if fingerprint, err := scanner.Allowed.Fingerprint(l.value); err == nil {
					v.Fingerprints = append(v.Fingerprints, fingerprint)
				}
			}
		}
	}
	return v
}

func firstOfEachFile(leaks []leak) []leak {
	leaks = slices.CompactFunc(slices.Clone(leaks), func(a, b leak) bool { return a.file == b.file })
	return leaks[:min(len(leaks), maxNamed)]
}

const unstageAdvice = "Add a file of secrets to .gitignore, and if it is staged run `git rm --cached FILE`. " +
	"In any other file, move the value to the vault with vault_create_secret, and stage the file again."

func tooLarge() verdict.Verdict {
	return verdict.Verdict{
		Decision: verdict.Ask, Guard: hookcmd.Secrets.String(), Rule: verdict.CommitUnchecked,
		Reason: "ov (" + verdict.CommitUnchecked + "): " +
			"This takes more into Git than can be checked for credentials in time.",
		Advice: "Check that nothing is missing from .gitignore, and add, commit or push it in smaller parts.",
	}
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// recordToAllow finds the stop that the argument names. Errors do not repeat it, in case it is a value.
func recordToAllow(at event.Place, set *allowance.Set, argument string) (audit.Record, error) {
	if strings.Contains(argument, ":") {
		return recordOfLine(at, set, argument)
	}
	filter := audit.Filter{ID: argument}
	if argument == "" {
		filter = audit.Filter{Project: at.Project, Test: isStop}
	}
	records, _, err := audit.Of(at.Home).Newest(1, filter)
	switch {
	case err != nil:
		return audit.Record{}, err
	case len(records) == 0 && argument == "":
		return audit.Record{}, withHint(errors.New("nothing has been denied or asked about in "+at.Project),
			"Run it in the project where the stop happened, or name a decision from `ov log`.")
	case len(records) == 0:
		return audit.Record{}, errNoSuchRecord()
	}
	record := records[0]
	if dirs.ProjectKey(record.Project) != dirs.ProjectKey(at.Project) {
		return record, withHint(errors.New("that decision was made in another project"),
			"Run `ov allow` in "+record.Project+".")
	}
	if record.Call == "" && len(record.Fingerprints) == 0 {
		err := fmt.Errorf("decision %s (%s) cannot be lifted", record.ID, record.Rule)
		return record, withHint(err, whyNotLifted(record))
	}
	return record, nil
}

// isStop passes over the question that is asked when the agent itself runs this command.
func isStop(r audit.Record) bool {
	return r.Decision >= verdict.Ask && !isAboutAllowing(r)
}

// isAboutAllowing goes by the lack of a way past, since a summary may be cut short.
func isAboutAllowing(r audit.Record) bool {
	return r.Rule == guard.Weaken && r.Call == "" && r.Layer == "" && len(r.Fingerprints) == 0
}

func errNoSuchRecord() error {
	return withHint(errors.New("the log has no decision with that id"), "Take the id from `ov log --here`.")
}

// whyNotLifted explains a record that has neither a call nor a value to accept.
func whyNotLifted(r audit.Record) string {
	rule, _ := guard.RuleByID(r.Rule)
	switch {
	case r.Decision < verdict.Ask || r.Monitored:
		return "It stopped nothing."
	case r.Guard == review.GuardName:
		return "Review answered for you. Tell the agent that you want the call, or run `ov review disable`."
	case rule.Lift == verdict.Never, isAboutAllowing(r):
		return "ov never lets an agent do this. If you mean it, run the command yourself."
	case r.Guard == verdict.FailureGuard:
		return "The call could not be checked, so nobody knows what it would do."
	case slices.ContainsFunc(r.Rulings(), func(r audit.Ruling) bool { return r.Layer == string(policy.Team) }):
		return "A team's rule is the team's to change."
	}
	return "If your team governs the guards, it is theirs to change. Otherwise see `ov policy init`, or do it yourself."
}

// recordOfLine stands in for a denial of the values that start at FILE:LINE, which a column may follow.
func recordOfLine(at event.Place, set *allowance.Set, position string) (audit.Record, error) {
	const hint = "Give FILE:LINE as `ov scan` prints it."
	parts := regexp.MustCompile(`^(.+?):(\d+)(:\d+)?:?$`).FindStringSubmatch(position)
	if parts == nil {
		return audit.Record{}, withHint(errors.New("the argument is neither an id nor FILE:LINE"), hint)
	}
	line, _ := strconv.Atoi(parts[2])
	scanner, err := judge.Scanner(at)
	if err != nil {
		return audit.Record{}, err
	}
	scanner.BlockAt = verdict.Medium
	v := verdict.Verdict{Decision: verdict.Deny}
	var keyErr error
	file, err := os.Open(parts[1])
	if err == nil {
		defer func() { _ = file.Close() }()
		err = new(scan.Reader).Values(file, scanner.Findings, func(f scan.Finding, value string) {
			if f.Line == line && scanner.Allowable(f.Detector) {
				var fingerprint string
				fingerprint, keyErr = set.Fingerprint(value)
				v.Rule, v.Fingerprints = f.Detector, append(v.Fingerprints, fingerprint)
			}
		})
	}
	switch {
	case err != nil:
		return audit.Record{}, withHint(fmt.Errorf("cannot read the file: %w", cmp.Or(errors.Unwrap(err), err)), hint)
	case len(v.Fingerprints) == 0:
		const nothing = "that line has no finding, or it is allowed already, or only your team can allow it"
		return audit.Record{}, withHint(errors.New(nothing), hint)
	}
	record, _ := audit.NewRecord(&event.Event{Place: at}, []verdict.Verdict{v})
	return record, keyErr
}

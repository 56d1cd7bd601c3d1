package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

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

package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/replay"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// checkReplay is "ov check --replay". It is a report, so it succeeds whatever would have been stopped.
func checkReplay(cmd *cobra.Command, paths []string, options hookcmd.Options, asJSON bool) error {
	at, err := here()
	if err != nil {
		return err
	}
	usual := replay.UsualFolders(at)
	hint := "Name a folder of transcripts, or files in it. ov can read those in " + strings.Join(usual, ", ") + "."
	if len(paths) == 0 {
		paths = slices.DeleteFunc(usual, func(dir string) bool {
			_, err := os.Stat(dir)
			return statefile.Absent(err)
		})
	}
	report, err := replay.Replayer{Options: options, Place: at}.Run(paths)
	if err == nil && report.Transcripts == 0 {
		err = errors.New("there is no transcript to replay")
	}
	if err != nil {
		return withHint(err, hint)
	}
	if report.Calls == 0 {
		warn(cmd, "no tool call was found. %s", hint)
	}
	if asJSON {
		return printJSON(cmd, report)
	}
	records := make([]audit.Record, len(report.Stops))
	for i, stop := range report.Stops {
		say(cmd, "%s:%d: %s %s (%s)\n    %s", printable(stop.File), stop.Line,
			stop.Decision, stop.Rule, printable(stop.Tool), stop.Subject)
		records[i].Ruling = audit.Ruling{Guard: stop.Guard, Rule: stop.Rule, Decision: stop.Decision}
	}
	if len(records) > 0 {
		say(cmd, "")
		if err := printSummary(cmd, records, false); err != nil {
			return err
		}
		say(cmd, "")
	}
	share := 100 * float64(len(report.Stops)) / float64(max(report.Calls, 1))
	say(cmd, "ov would have stopped %d of %s (%.1f%%) in %s, judged against the files as they are today.",
		len(report.Stops), countOf(report.Calls, "call"), share, countOf(report.Transcripts, "transcript"))
	return nil
}

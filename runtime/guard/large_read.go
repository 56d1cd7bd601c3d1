package guard

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// largeRead denies a Read that is large enough to leave the machine before it can
// be redacted, if it holds a credential.
func largeRead(c *call) []verdict.Verdict {
	for _, read := range c.Actions {
		if read.ExposedFrom == 0 {
			continue
		}
		if info := c.Disk.Stat(read.Path); info == nil || info.Size() < int64(read.ExposedFrom) {
			continue
		}
		part, whole := c.Disk.Lines(read.Path, read.FirstLine, read.Lines, redact.MaxText)
		if len(part) < read.ExposedFrom {
			continue
		}
		hits, complete := c.output.Scan([]event.Text{{Value: part}})
		if len(hits) > 0 {
			v, named := c.about(verdict.Deny, hits)
			v.Rule = verdict.LargeRead
			v.Reason = "ov blocked this Read: it holds a credential, " + named +
				", and a read this large reaches the API before ov can redact it. " + inPieces(read, part)
			if read.ExposedFrom == event.NeverRedacted {
				v.Reason = "ov blocked this Read: it holds a credential, " + named +
					", and this agent does not let ov redact a file. " +
					"Ask the user to move the value out with `ov vault set NAME`, or to accept it with `ov allow`."
			}
			return []verdict.Verdict{v}
		}
		if !whole || !complete {
			v := verdict.Incomplete.Verdict()
			v.Reason += " " + inPieces(read, part)
			return []verdict.Verdict{v}
		}
	}
	return nil
}

// inPieces says how to read text, which a Read would give, so that no piece is exposed.
func inPieces(read event.Action, text string) string {
	if strings.EqualFold(filepath.Ext(read.Path), ".ipynb") {
		return "A notebook is not read by lines with offset and limit; " +
			"show its cells in pieces with Bash, such as `jq '.cells[0:5]'`, whose output is redacted."
	}
	size := read.ExposedFrom
	limit := strings.Count(text, "\n") + 1
	var window []int // The lengths of the latest lines.
	total := 0
	for line := range strings.Lines(text) {
		window, total = append(window, len(line)), total+len(line)
		for total >= size {
			limit = min(limit, len(window)-1)
			window, total = window[1:], total-window[0]
		}
	}
	if limit == 0 {
		return "Its lines are too long to read in pieces with offset and limit; " +
			"show the part that you need with Bash, such as `head -c` or `grep -o`, whose output is redacted."
	}
	const advice = "Read it in pieces with offset and a limit of at most %d lines; each piece is then redacted."
	return fmt.Sprintf(advice, limit)
}

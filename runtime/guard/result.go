package guard

import (
	"github.com/ov-guard/ov/shared/verdict"
)

// redactResult puts markers over the credentials in a tool's result, and withholds one that it cannot check.
func redactResult(c *call) []verdict.Verdict {
	hits, complete := c.output.Scan(c.Result)
	if !complete {
		return []verdict.Verdict{verdict.Incomplete.Verdict()}
	}
	if len(hits) == 0 {
		return nil
	}
	v, _ := c.about(verdict.Rewrite, hits)
	return []verdict.Verdict{c.explained(c.covering(v, c.Result, hits))}
}

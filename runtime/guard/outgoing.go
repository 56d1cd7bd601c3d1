package guard

import (
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const uncheckedText = "[ov withheld this text: it is more than ov checks at once.]"

// redactOutgoing puts markers over the credentials in texts that are about to be sent. A text that cannot be
// checked is replaced, and the others go on: the same texts come again with each request, so a refusal would never end.
func redactOutgoing(c *call) []verdict.Verdict {
	if c.Truncated {
		return []verdict.Verdict{verdict.Incomplete.Verdict()}
	}
	var verdicts []verdict.Verdict
	hits, unchecked := c.scanHalves(0, c.Result)
	if len(hits) > 0 {
		v, _ := c.about(verdict.Rewrite, hits)
		v = c.covering(v, c.Result, hits)
		v.Context = explanation
		if c.Tool != "" {
			v = c.explained(v) // A call's text is judged once, so it need not come out the same again.
		}
		verdicts = append(verdicts, v)
	}
	if len(unchecked) > 0 {
		v := verdict.Incomplete.Verdict()
		v.Decision, v.Edits = verdict.Rewrite, unchecked
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// scanHalves scans texts, of which the first has the given index, in as few parts as the scanner's limits allow.
// It returns the hits, and an edit that withholds each text which is too much even alone.
func (c *call) scanHalves(first int, texts []event.Text) (hits []redact.Hit, unchecked []verdict.Edit) {
	hits, complete := c.output.Scan(texts)
	if complete {
		for i := range hits {
			hits[i].Text += first
		}
		return hits, nil
	}
	if len(texts) == 1 {
		return nil, []verdict.Edit{{Text: first, End: len(texts[0].Value), With: uncheckedText}}
	}
	half := len(texts) / 2
	hits, unchecked = c.scanHalves(first, texts[:half])
	laterHits, laterUnchecked := c.scanHalves(first+half, texts[half:])
	return append(hits, laterHits...), append(unchecked, laterUnchecked...)
}

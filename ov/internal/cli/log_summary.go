package cli

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/runtime/audit"
)

// ruleCount is how often one rule gave one decision.
type ruleCount struct {
	audit.Ruling
	Count int `json:"count"`
}

// countByRule counts the rulings of the records, most frequent first.
func countByRule(records []audit.Record) []ruleCount {
	counts := map[audit.Ruling]int{}
	for _, record := range records {
		for _, ruling := range record.Rulings() {
			counts[ruling]++
		}
	}
	sorted := []ruleCount{}
	for ruling, count := range counts {
		sorted = append(sorted, ruleCount{ruling, count})
	}
	slices.SortFunc(sorted, func(a, b ruleCount) int {
		return cmp.Or(b.Count-a.Count,
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Guard, b.Guard), cmp.Compare(a.Layer, b.Layer),
			cmp.Compare(decisionText(a.Decision, a.Monitored), decisionText(b.Decision, b.Monitored)))
	})
	return sorted
}

func printSummary(cmd *cobra.Command, records []audit.Record, asJSON bool) error {
	counts := countByRule(records)
	if asJSON {
		return printJSON(cmd, counts)
	}
	rows := [][]string{{"COUNT", "DECISION", "GUARD", "RULE"}}
	for _, c := range counts {
		rows = append(rows, []string{strconv.Itoa(c.Count), decisionText(c.Decision, c.Monitored), c.Guard, c.Rule})
	}
	return printTable(cmd, rows)
}

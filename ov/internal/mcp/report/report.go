// Package report is the result of vetting a server: its findings, the checks that
// could not run, and the status and score that follow from them.
package report

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/verdict"
)

// Report is what is known of one target, and of its definition if there is one.
type Report struct {
	Target    string    `json:"target"`
	Release   string    `json:"release,omitempty"`
	Digest    string    `json:"digest,omitempty"`
	ScannedAt time.Time `json:"scanned_at,omitzero"`
	Findings  []Finding `json:"findings"`
	Gaps      []Gap     `json:"incomplete"`
	// Abilities is nil where no code was read.
	Abilities *mcpsource.Abilities `json:"abilities"`
	// Notes say what was left out on purpose.
	Notes []string `json:"notes"`
}

// Decision is the user's answer to a finding or a gap. It is empty while that is open.
type Decision string

// The decisions.
const (
	Allowed       Decision = "allowed"
	FalsePositive Decision = "false-positive"
	AcceptedRisk  Decision = "accepted-risk"
)

// Finding is one thing wrong with a server. File is the only part that the package had a say in.
type Finding struct {
	// ID depends on the digest of what was checked, so a decision about it lapses when that changes.
	ID       string           `json:"id"`
	Rule     rule.ID          `json:"rule"`
	Title    string           `json:"title"`
	Severity verdict.Severity `json:"severity"`
	Category string           `json:"category"`
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Remedy   string           `json:"remedy"`
	Decision Decision         `json:"decision,omitempty"`
}

// Check names a step of a scan.
type Check string

// The checks that can fail to run.
const (
	Download   Check = "download"
	Source     Check = "source"
	Advisories Check = "advisories"
)

// Gap is a check that could not run. Its reason holds none of the package's text.
type Gap struct {
	ID       string   `json:"id"`
	Check    Check    `json:"check"`
	Reason   string   `json:"reason"`
	Decision Decision `json:"decision,omitempty"`
}

const idLength = 10

// Add records a finding in something with the given digest.
func (r *Report) Add(digest string, f mcpsource.Finding) {
	about := f.Rule.Describe()
	r.Findings = append(r.Findings, Finding{
		ID:   target.Hash(digest, string(f.Rule), f.File, strconv.Itoa(f.Line))[:idLength],
		Rule: f.Rule, Title: about.Title, Severity: f.Severity, Category: about.Category, Remedy: about.Remedy,
		File: target.Label(f.File), Line: f.Line,
	})
}

// Miss records a check that could not run. With no digest to bind it to, it is bound to the target's name.
func (r *Report) Miss(check Check, err error) {
	id := target.Hash(cmp.Or(r.Digest, r.Target), string(check))[:idLength]
	r.Gaps = append(r.Gaps, Gap{ID: id, Check: check, Reason: err.Error()})
}

// Sort puts the most severe findings first.
func (r *Report) Sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return int(b.Severity) - int(a.Severity) })
}

// Open returns the findings of at least that severity on which the user has not decided.
func (r *Report) Open(least verdict.Severity) []Finding {
	closed := func(f Finding) bool { return f.Decision != "" || f.Severity < least }
	return slices.DeleteFunc(slices.Clone(r.Findings), closed)
}

// Blocking returns the open critical and high findings.
func (r *Report) Blocking() []Finding { return r.Open(verdict.High) }

// OpenGaps returns the gaps that the user has not allowed.
func (r *Report) OpenGaps() []Gap {
	return slices.DeleteFunc(slices.Clone(r.Gaps), func(g Gap) bool { return g.Decision != "" })
}

// Status sums a report up.
type Status string

// The statuses.
const (
	Clean      Status = "clean"
	Findings   Status = "findings"
	Incomplete Status = "incomplete"
)

// Status is never Clean while a check has not run or a finding stands, whatever the user has allowed.
func (r *Report) Status() Status {
	switch {
	case len(r.Gaps) > 0 && len(r.Blocking()) == 0:
		return Incomplete
	case slices.ContainsFunc(r.Findings, Finding.stands):
		return Findings
	}
	return Clean
}

func (f Finding) stands() bool { return f.Decision != FalsePositive }

// Score is 100, less a penalty for each rule's worst finding and for each check that could not run.
// Counting a rule once keeps a package that ships three builds from paying three times.
func (r *Report) Score() int {
	const gapPenalty = 20
	penalties := [...]int{verdict.Low: 2, verdict.Medium: 8, verdict.High: 30, verdict.Critical: 60}
	worst := map[rule.ID]verdict.Severity{}
	for _, f := range r.Findings {
		if f.stands() {
			worst[f.Rule] = max(worst[f.Rule], f.Severity)
		}
	}
	score := 100 - gapPenalty*len(r.Gaps)
	for _, severity := range worst {
		score -= penalties[severity]
	}
	return max(score, 0)
}

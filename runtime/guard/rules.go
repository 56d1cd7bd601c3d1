package guard

import (
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// SelfPrefix starts the id of every rule that protects ov itself.
const SelfPrefix = "ov-"

// Rule is one entry of the catalogue of the files, commands and fetch guards.
type Rule struct {
	ID       string
	Guard    hookcmd.Guards
	Decision verdict.Decision
	// Summary says what the call would do, and SafeWay how to reach the goal without it.
	Summary, SafeWay string
	// Stops and Passes are examples, which the tests execute. Each is a command
	// line, or "Read PATH", "Write PATH" or "WebFetch URL".
	Stops, Passes []string

	// A rule is broken by the operation that bears its id, unless applies says
	// otherwise, and by any other effect for which breaks is true. Both may be nil.
	applies, breaks func(*deed) bool
}

// ruleTables are plain data, so they cost nothing at start-up. Of two rules as strict, the earlier is reported.
var ruleTables = [...]*[]Rule{&fileRules, &selfRules, &deleteRules, &gitRules, &dataRules, &systemRules, &fetchRules}

// Rules returns the catalogue.
func Rules() []Rule {
	var rules []Rule
	for _, table := range ruleTables {
		rules = append(rules, *table...)
	}
	return append(rules, notUnderstood)
}

// RuleByID returns the rule with the given id.
func RuleByID(id string) (Rule, bool) {
	rules := Rules()
	i := slices.IndexFunc(rules, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return rules[i], true
}

func (r *Rule) brokenBy(d *deed) bool {
	if d.Kind == effect.Operate {
		return string(d.Operation) == r.ID && (r.applies == nil || r.applies(d))
	}
	return r.breaks != nil && r.breaks(d)
}

func (r *Rule) verdict() verdict.Verdict {
	return verdict.Verdict{Decision: r.Decision, Rule: r.ID, Reason: "ov (" + r.ID + "): " + r.Summary + " " + r.SafeWay}
}

// apply returns a verdict for each of a guard's rules that the call breaks.
func (c *Call) apply(guard hookcmd.Guards) []verdict.Verdict {
	var verdicts []verdict.Verdict
	deeds := c.deeds()
	for _, table := range ruleTables {
		for i := range *table {
			if rule := &(*table)[i]; rule.Guard == guard && slices.ContainsFunc(deeds, rule.brokenBy) {
				verdicts = append(verdicts, rule.verdict())
			}
		}
	}
	return verdicts
}

// Breaks returns the ids of the rules that one of the call's effects breaks.
func (c *Call) Breaks(e effect.Effect) []string {
	var ids []string
	d := c.deedOf(e)
	for _, rule := range Rules() {
		if c.Guards.Has(rule.Guard) && rule.brokenBy(d) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

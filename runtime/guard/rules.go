package guard

import (
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Rule is one entry of the catalogue of the files, commands and fetch guards.
type Rule struct {
	ID       string
	Guard    hookcmd.Guards
	Decision verdict.Decision
	// Lift is Never for a catastrophe.
	Lift verdict.Lift
	// Summary says what the call would do, and SafeWay how to reach the goal without it.
	Summary, SafeWay string
	// Stops and Passes are examples, which the tests execute. Each is a command
	// line, or "Read PATH", "Write PATH" or "WebFetch URL".
	Stops, Passes []string

	// A rule is broken by the operation that bears its id, unless applies says
	// otherwise, and by any other effect for which breaks is true. Both may be nil.
	applies, breaks func(touch) bool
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

func (r *Rule) brokenBy(t touch) bool {
	if t.Kind == effect.Operate {
		return string(t.Operation) == r.ID && (r.applies == nil || r.applies(t))
	}
	return r.breaks != nil && r.breaks(t)
}

func (r *Rule) verdict() verdict.Verdict {
	reason := "ov (" + r.ID + "): " + r.Summary
	return verdict.Verdict{Decision: r.Decision, Rule: r.ID, Reason: reason, Advice: r.SafeWay, Lift: r.Lift}
}

// touch is one effect of the call that is being judged.
type touch struct {
	*facts.Touch
	call *call
}

// apply returns a verdict for each of a guard's rules that the call breaks.
func (c *call) apply(guard hookcmd.Guards) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, table := range ruleTables {
		for i := range *table {
			rule := &(*table)[i]
			if rule.Guard == guard && c.breaks(rule) {
				v := rule.verdict()
				v.Layer = c.credentials.TakeCredit()
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts
}

func (c *call) breaks(rule *Rule) bool {
	for _, t := range c.Touches() {
		c.credentials.TakeCredit()
		if rule.brokenBy(touch{t, c}) {
			return true
		}
	}
	return false
}

// Breaks returns the ids of the rules that one of a call's effects breaks.
func Breaks(known *facts.Call, s Settings, e effect.Effect) []string {
	var ids []string
	t := touch{known.Locate(e), newCall(known, s)}
	for _, rule := range Rules() {
		if s.Guards.Has(rule.Guard) && rule.brokenBy(t) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

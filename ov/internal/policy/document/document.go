// Package document reads a policy file. Parse accepts only what it fully
// understands, and its errors give a line and a cause but never a value, since
// they are shown to the model.
package document

import (
	"fmt"
	"slices"

	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// Version is the newest format that this ov reads.
	Version = 1
	// MaxSize is the size of the largest policy, in bytes.
	MaxSize = 1 << 20
)

// Policy is one layer's file.
type Policy struct {
	Mode Mode `json:"mode"`
	// BlockAt is zero when the file leaves the threshold alone.
	BlockAt         verdict.Severity   `json:"block_at,omitempty"`
	CredentialPaths []match.Path       `json:"credential_paths,omitempty"`
	Builtin         map[string]Setting `json:"builtin,omitempty"`
	Detectors       []Detector         `json:"detectors,omitempty"`
	Rules           []Rule             `json:"rules,omitempty"`
	Log             Logging            `json:"log,omitzero"`
}

// Enforces reports whether any part of the policy can stop a call.
func (p *Policy) Enforces() bool {
	return p.Mode == Enforce || slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Mode == Enforce })
}

// Summary counts the rules and names the mode.
func (p *Policy) Summary() string {
	if len(p.Rules) == 1 {
		return "1 rule, " + string(p.Mode)
	}
	return fmt.Sprintf("%d rules, %s", len(p.Rules), p.Mode)
}

// Mode says whether verdicts are applied or only logged.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Monitor Mode = "monitor"
)

// Setting is what a policy makes of a built-in rule or guard, or, as the name of a severity, of a detector.
type Setting string

// The settings of a built-in rule. Off serves for a detector too.
const (
	Off       Setting = "off"
	Monitored Setting = "monitor"
	Asks      Setting = "ask"
	Denies    Setting = "deny"
)

// Severity returns the severity that a detector's setting names, which is zero for Off.
func (s Setting) Severity() (level verdict.Severity, ok bool) {
	return level, s == Off || level.UnmarshalText([]byte(s)) == nil
}

// Logging is the [log] table.
type Logging struct {
	EveryCall bool `json:"every_call,omitempty"`
	// Summaries has each record's summary of its call exported too.
	Summaries bool `json:"summaries,omitempty"`
	// Endpoint is an OpenTelemetry collector. It and Headers may hold credentials.
	Endpoint string            `json:"-"`
	Headers  map[string]string `json:"-"`
}

// Detector is a credential format that a policy adds.
type Detector struct {
	ID       string           `json:"id"`
	Pattern  *match.Pattern   `json:"pattern"`
	Severity verdict.Severity `json:"severity"`
	Matches  []string         `json:"-"`
	Ignores  []string         `json:"-"`
}

// Action is what a rule does to a call that it matches.
type Action string

// The actions. Redact and Withhold act after a call, the others before it.
const (
	Deny     Action = "deny"
	Ask      Action = "ask"
	Log      Action = "log"
	Mask     Action = "mask"
	Allow    Action = "allow"
	Redact   Action = "redact"
	Withhold Action = "withhold"
)

// AfterCall reports whether the action is taken on a call's result.
func (a Action) AfterCall() bool { return a == Redact || a == Withhold }

// Rule is one [[rule]]. It matches when each condition that it has does, and a
// condition holds when any of its entries does.
type Rule struct {
	ID     string `json:"id"`
	Action Action `json:"action"`
	// Mode is the rule's own, or else its file's.
	Mode    Mode   `json:"mode"`
	Message string `json:"message,omitempty"`

	Tool    []match.Name    `json:"tool,omitempty"`
	Command []match.Command `json:"command,omitempty"`
	Path    []match.Path    `json:"path,omitempty"`
	Access  []Access        `json:"access,omitempty"`
	Host    []match.Host    `json:"host,omitempty"`
	Where   []*match.Query  `json:"where,omitempty"`

	// Fields, Pattern and Classes pick out text: of the input before a call, of the result after it.
	Fields  []*match.Query   `json:"fields,omitempty"`
	Pattern []*match.Pattern `json:"pattern,omitempty"`
	Classes []match.Class    `json:"classes,omitempty"`

	Matches []Example `json:"-"`
	Ignores []Example `json:"-"`
}

// Searches reports whether the rule looks for text by pattern or class.
func (r *Rule) Searches() bool { return len(r.Pattern)+len(r.Classes) > 0 }

// Search returns what the rule's patterns and classes find in a text that stands under the name field.
func (r *Rule) Search(field, text string) []match.Span {
	var spans []match.Span
	for _, pattern := range r.Pattern {
		spans = append(spans, pattern.Find(text)...)
	}
	for _, class := range r.Classes {
		spans = append(spans, class.Find(field, text)...)
	}
	return spans
}

// Access narrows a rule's path to one way of touching it.
type Access string

// The ways of touching a path.
const (
	Read   Access = "read"
	Write  Access = "write"
	Delete Access = "delete"
)

// Example is a call that a rule must match or must leave alone.
type Example struct {
	Tool  string
	Input map[string]any
	// Result is the text that the call returns.
	Result string
}

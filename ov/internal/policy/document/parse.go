package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	maxID      = 64
	maxMessage = 1000
	// maxSuggestions bounds the searches of all built-in ids, which each call would pay for while the file is broken.
	maxSuggestions = 20
	// maxProblems ends the reading of rules and detectors: nobody mends more at once.
	maxProblems = 1000
)

var topKeys = [...]string{"version", "mode", "block_at", "credential_paths", "builtin", "detector", "rule", "log"}

// Parse reads a policy and checks all of it. The error is a Problems.
func Parse(source []byte) (*Policy, error) { return parse(source, &reader{}) }

// ParseSigned reads a team's policy, which Parse accepted when it was signed.
// The signer's ov may differ from this one, so ids of built-in rules that this
// one lacks are no error. Unless thorough, patterns are left unread until they are needed.
func ParseSigned(source []byte, thorough bool) (*Policy, error) {
	return parse(source, &reader{signed: true, lazy: !thorough})
}

func parse(source []byte, r *reader) (*Policy, error) {
	source = bytes.TrimPrefix(source, []byte("\ufeff"))
	switch {
	case len(source) > MaxSize:
		return nil, Problems{{Message: fmt.Sprintf("a policy is at most %d KiB", MaxSize>>10)}}
	case len(bytes.TrimSpace(source)) == 0:
		// This is what a failed save leaves, and it must not pass for a policy with no rules.
		message := fmt.Sprintf("the file is empty; remove it, or start it with version = %d", Version)
		return nil, Problems{{Message: message}}
	case !utf8.Valid(source):
		return nil, Problems{{Message: "the file is not UTF-8 text; save it as UTF-8"}}
	}
	// A lazy reading is of a file that has had a thorough one.
	if !r.lazy {
		if problems := checkBounds(source); problems != nil {
			return nil, problems
		}
	}
	top := table{reader: r}
	if err := toml.Unmarshal(source, &top.values); err != nil {
		return nil, Problems{syntaxProblem(source, err)}
	}
	policy := readPolicy(top)
	if len(r.problems) > 0 {
		return nil, locate(source, r.problems)
	}
	return policy, nil
}

func readPolicy(top table) *Policy {
	// The version goes first: a newer file's keys are not typing mistakes.
	version, _ := top.values["version"].(int64)
	if version > Version {
		top.fail("version", "this policy is in a newer format than this ov reads (version %d); update ov", Version)
		return nil
	}
	// A file that is all commented out is a policy with nothing in it.
	if known := top.only(topKeys[:]...); version < 1 && (top.has("version") || known && len(top.values) > 0) {
		top.fail("version", "a policy starts with version = %d", Version)
	}
	p := &Policy{
		Mode:    single(top, "mode", Enforce, oneOf(Enforce, Monitor)),
		BlockAt: single(top, "block_at", 0, lowerCase(verdict.ParseThreshold)),
		Builtin: readBuiltin(top.table("builtin")),
		Log:     readLogging(top.table("log")),
	}
	if !top.emptyList("credential_paths") {
		p.CredentialPaths = list(top, "credential_paths", match.ParsePath)
	}
	taken := map[string]bool{}
	for _, t := range top.tables("detector") {
		if len(t.reader.problems) >= maxProblems {
			return nil
		}
		p.Detectors = append(p.Detectors, readDetector(t, taken))
	}
	rules := top.tables("rule")
	p.Rules = make([]Rule, len(rules))
	for i, t := range rules {
		if len(t.reader.problems) >= maxProblems {
			return nil
		}
		p.Rules[i] = readRule(t, p.Mode, taken)
	}
	return p
}

func lowerCase[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) { return parse(strings.ToLower(text)) }
}

func readID(t table, taken map[string]bool) string {
	id := t.text("id")
	switch {
	case id == "":
	case len(id) > maxID || strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "":
		t.fail("id", "an id is at most %d letters, digits, dots, dashes and underscores", maxID)
	case taken[id]:
		t.fail("id", "this id is used twice in the file")
	}
	taken[id] = true
	return id
}

func readDetector(t table, taken map[string]bool) Detector {
	if t.only("id", "pattern", "severity", "matches", "ignores") {
		t.require("id", "pattern")
	}
	verbatim := func(text string) (string, error) { return text, nil }
	d := Detector{
		ID:      readID(t, taken),
		Pattern: single(t, "pattern", nil, t.reader.pattern),
		Severity: single(t, "severity", verdict.High, lowerCase(func(name string) (level verdict.Severity, err error) {
			err = level.UnmarshalText([]byte(name))
			return level, err
		})),
	}
	if !t.emptyList("matches") {
		d.Matches = list(t, "matches", verbatim)
	}
	if !t.emptyList("ignores") {
		d.Ignores = list(t, "ignores", verbatim)
	}
	if !t.reader.signed && (isDetector(d.ID) || slices.Contains(ruleIDs(), d.ID)) {
		t.fail("id", "a built-in detector or rule has this id; choose another")
	}
	return d
}

func readBuiltin(t table) map[string]Setting {
	if len(t.values) == 0 {
		return nil
	}
	ofRule := oneOf(Denies, Asks, Monitored, Off)
	ofDetector := oneOf("critical", "high", "medium", "low", Off)
	settings := make(map[string]Setting, len(t.values))
	for _, id := range t.keys() {
		switch {
		case t.reader.signed:
			settings[id] = Setting(strings.ToLower(t.text(id)))
		case slices.Contains(ruleIDs(), id):
			settings[id] = single(t, id, "", ofRule)
		case isDetector(id):
			settings[id] = single(t, id, "", ofDetector)
		default:
			hint := ""
			if len(t.reader.problems) < maxSuggestions {
				hint = suggestion(id, builtinIDs())
			}
			if hint == "" {
				hint = "; `ov rules` and `ov detectors` list them"
			}
			t.fail(id, "no built-in rule, guard or detector has the id%s%s", quotedName(id), hint)
		}
	}
	return settings
}

func readLogging(t table) Logging {
	t.only("every_call", "summaries", "endpoint", "headers")
	logging := Logging{
		EveryCall: get[bool](t, "every_call", "true or false"),
		Summaries: get[bool](t, "summaries", "true or false"),
		Endpoint: single(t, "endpoint", "", func(address string) (string, error) {
			return address, weburl.Check(address)
		}),
	}
	headers := t.table("headers")
	if len(headers.values) == 0 {
		return logging
	}
	t.require("endpoint")
	logging.Headers = map[string]string{}
	for name := range headers.values {
		logging.Headers[name] = single(headers, name, "", func(value string) (string, error) {
			if !weburl.ValidHeader(name, value) {
				return "", errors.New("this is not a valid HTTP header")
			}
			return value, nil
		})
	}
	return logging
}

func (r *reader) pattern(source string) (*match.Pattern, error) {
	p := match.NewPattern(source)
	if r.lazy {
		return p, nil
	}
	return p, p.Check()
}

func (r *reader) query(source string) (*match.Query, error) {
	q := match.NewQuery(source)
	if r.lazy {
		return q, nil
	}
	return q, q.Check()
}

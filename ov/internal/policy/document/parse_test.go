package document

import (
	"errors"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
)

const ruleHead = "version = 1\n[[rule]]\nid = 'r'\n"

func TestProblems(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"mode = 'enforce'", "a policy starts with version = 1"},
		{"\n", "the file is empty"},
		{"version = '1'", "line 1: a policy starts with version = 1"},
		{
			"version = 2\nfuture = 1",
			"line 1: this policy is in a newer format than this ov reads (version 1); update ov",
		},
		{"version = 1\n\nmdoe = 'monitor'", `line 3: unknown key "mdoe"; did you mean "mode"?`},
		{"version = 1\nmode = 'moniter'", `line 2: mode: the choices are enforce, monitor; did you mean "monitor"?`},
		{"version = 1\nthreshold = 'medium'", `line 2: unknown key "threshold"; did you mean "block_at"?`},
		{ruleHead + "action = 'block'\ntool = '*'", `did you mean "deny"?`},
		{ruleHead + "action = 'redact'\nclasses = 'credit-card'", `did you mean "card"?`},
		{"version =\u00a01", "line 1: there is an invisible character, U+00A0"},
		{"version = 1\n\u200bmode = 'monitor'", "line 2: there is an invisible character, U+200B"},
		{
			"version = 1\nmode = monitor",
			"line 2: this value is not valid TOML; a string needs straight quotes around it",
		},
		{"version = 1\nversion = 1", "line 2: this key or table is already defined"},
		{"version = 1\nblock_at = 'low'", "line 2: block_at: the level must be critical, high or medium"},
		{"version = 1\n[[rules]]\nid = 'r'", `line 2: unknown key "rules"; did you mean "rule"?`},
		{"version = 1\n[rule]\nid = 'r'", "line 2: rule must be written [[rule]]"},
		{"version = 1\n[log]\nblock_at = 'high'", `line 3: unknown key "block_at"; move it above the first [table]`},
		{"version = 1\n[log]\nendpoint = 'http://example.com'", "line 3: endpoint: the URL must be https://"},
		{
			"version = 1\n[builtin]\nsecret = 'off'",
			`line 3: no built-in rule, guard or detector has the id "secret"; did you mean "secrets"?`,
		},
		{"version = 1\n[builtin]\nfetch = 'high'", "line 3: fetch: the choices are deny, ask, monitor, off"},
		{"version = 1\n[[detector]]\nid = 'secrets'\npattern = 'x'", "line 3: a built-in detector or rule has this id"},
		{
			ruleHead + "action = 'deny'\ntool = '*'\n[[rule]]\nid = 's'\naction = 'deny'\ncomand = 'x'",
			`line 9: unknown key "comand"; did you mean "command"?`,
		},
		{
			ruleHead + "action = 'deny'\ntool = '*'\n[[rule]]\nid = 'r'\naction = 'deny'\ntool = '*'",
			"line 7: this id is used twice",
		},
		{
			"version = 1\nrule = [\n{id = 'a', action = 'log', tool = '*'},\n{id = 'b', action = 'log', tol = '*'},\n]",
			`line 4: unknown key "tol"`,
		},
		{ruleHead + "tool = 'Bash'", "line 2: action is missing"},
		{ruleHead + "action = 'allow'", "line 2: a rule needs tool"},
		{ruleHead + "action = 'allow'\ncommand = []", "line 5: command is an empty list"},
		{ruleHead + "action = 'allow'\ntool = ''", "line 5: tool must be a string that is not empty"},
		{ruleHead + "action = 'allow'\npattern = 'x'", "an allow rule takes no"},
		{ruleHead + "action = 'deny'\ntool = 'Bash(git *)'", "a command goes in command"},
		{ruleHead + "action = 'deny'\nhost = 'https://example.com/'", "line 5: host: write a host with no scheme"},
		{ruleHead + "action = 'deny'\npath = 'a['", "line 5: path: a [ or { is not closed"},
		{ruleHead + "action = 'deny'\nwhere = 'env'", "line 5: where: not a JSONPath"},
		{ruleHead + "action = 'deny'\ntool = '*'\naccess = 'read'", "line 6: access narrows a path"},
		{ruleHead + "action = 'redact'\ntool = '*'", "a redact rule says what to redact"},
		{ruleHead + "action = 'mask'\ntool = '*'", "a mask rule says what to mask"},
		{
			ruleHead + "action = 'redact'\npattern = '(a'",
			"line 5: pattern: not a regular expression in RE2 syntax: missing closing )",
		},
		{ruleHead + "action = 'redact'\npattern = \"\\d\"", "line 5: a backslash"},
		{
			ruleHead + "action = 'log'\ntool = '*'\n[[rule.matches]]\ncal = 'ls'",
			`unknown key "cal"; did you mean "call"?`,
		},
		{"\xff\xfev\x00", "save it as UTF-8"},
		{"x = " + strings.Repeat("[", 100_000), "line 1: this is not valid TOML"},
		{strings.Repeat("#", MaxSize+1), "at most 1024 KiB"},
	} {
		_, err := Parse([]byte(c.source))
		problems, _ := errors.AsType[Problems](err)
		var all strings.Builder
		for _, p := range problems {
			all.WriteString(p.String() + "\n")
		}
		if !strings.Contains(all.String(), c.want) {
			t.Errorf("%.80q:\n got %s want %s", c.source, &all, c.want)
		}
	}
}

func TestErrorsHoldNoValue(t *testing.T) {
	value := sample.Value(sample.GitHub, 1)
	for _, source := range []string{
		"V", "V = 1", "[V]\n[V]", "version = V", "version = 1\nmode = 'V'", "version = 1\n[builtin]\nV = 'off'",
		"version = 1\n[log]\nendpoint = 'https://u:V@example.com'",
		"version = 1\n[log]\nendpoint = 'V'\nheaders.'V ' = 'V'",
		ruleHead + "action = 'V'\npattern = '(V'\nwhere = '$[V'\nhost = 'V/'\npath = '[V'\ncommand = 'V|'\n" +
			"classes = 'V'",
	} {
		_, err := Parse([]byte(strings.ReplaceAll(source, "V", value)))
		problems, ok := errors.AsType[Problems](err)
		if !ok {
			t.Errorf("%q is accepted", source)
		}
		for _, p := range problems {
			if strings.Contains(p.Message, value[4:12]) {
				t.Errorf("%q: the error repeats the value", source)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	p, err := Parse([]byte("\ufeff\r\nversion=1\r\nmode = \"Monitor\" # for now\r\ncredential_paths = []\r\n\r\n" +
		"[[ rule ]]\r\n\t'id' = 'r'\r\naction='DENY'\r\ntool=['Bash',]"))
	if err != nil {
		t.Fatal(err)
	}
	if p.Mode != Monitor || p.Rules[0].Action != Deny || p.Rules[0].Mode != Monitor || p.Enforces() {
		t.Fatalf("%+v, %v", p, err)
	}
	if _, err := Parse([]byte("# nothing yet\n")); err != nil {
		t.Error(err)
	}
}

func TestSignedPolicyMayNameRulesOfAnotherVersion(t *testing.T) {
	if _, err := ParseSigned([]byte("version = 1\n[builtin]\nrule-of-tomorrow = 'deny'"), true); err != nil {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(ruleHead + "action = 'mask'\nwhere = '$.a'\npattern = 'b'\nmatches = [{tool = 'T', input = {a = 'b'}}, 'ls']")
	f.Add("version = 1\n[builtin]\nfetch = 'off'\n[log]\nheaders.a = 'b'\n[[detector]]\nid = 'd'\npattern = 'x'")
	f.Fuzz(func(t *testing.T, source string) {
		p, err := Parse([]byte(source))
		if problems, _ := errors.AsType[Problems](err); (p == nil) == (len(problems) == 0) {
			t.Fatalf("policy %v with error %v", p, err)
		}
		if _, signedErr := ParseSigned([]byte(source), false); err == nil && signedErr != nil {
			t.Fatalf("a policy that can be signed cannot be loaded: %v", signedErr)
		}
	})
}

package policy_test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"aead.dev/minisign"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/team"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

type object = map[string]any

// setup is the policies of one machine, each without its version line, and its hook's flags.
type setup struct{ team, user, project, flags string }

type machine struct {
	*testing.T
	place   event.Place
	options hookcmd.Options
}

func (s setup) on(t *testing.T) machine {
	home := t.TempDir()
	project := filepath.Join(home, "project")
	m := machine{T: t, place: event.Place{Dir: project, Launch: project, Project: project, Home: dirs.Home(home)}}
	line, err := hookcmd.Parse(strings.Fields("hook claude-code pre-tool-use " + s.flags))
	m.must(err)
	m.options = line.Options
	m.write(".git/HEAD", "")
	if s.user != "" {
		m.write("../.config/ov/policy.toml", "version = 1\n"+s.user)
	}
	if s.project != "" {
		m.write(dirs.ProjectPolicy, "version = 1\n"+s.project)
	}
	if s.team != "" {
		public, secret, err := minisign.GenerateKey(rand.Reader)
		m.must(err)
		b := bundle.Bundle{Serial: 1, Expires: time.Now().Add(time.Hour), Policy: []byte("version = 1\n" + s.team)}
		signed := b.Sign(secret)
		_, err = team.Join(m.place.Home, m.write("../team.bundle", string(signed)), []minisign.PublicKey{public}, "")
		m.must(err)
	}
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(name, content string) string {
	path := filepath.Join(m.place.Project, name)
	m.must(statefile.Write(path, []byte(content)))
	return path
}

// call returns the verdicts and the hook's reply. With a result it is the call's second phase.
func (m machine) call(tool string, input object, result any) ([]verdict.Verdict, string) {
	phase, envelope := event.BeforeTool, object{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}
	if result != nil {
		phase, envelope["hook_event_name"], envelope["tool_response"] = event.AfterTool, "PostToolUse", result
	}
	raw, err := json.Marshal(envelope)
	m.must(err)
	call, err := agents.Adapter(agent.ClaudeCode.ID).Decode(hookcmd.Command{Phase: phase}, raw, m.place)
	m.must(err)
	verdicts := m.check(call.Event())
	return verdicts, string(call.Reply(verdict.Fit(verdicts, call.Abilities())).Stdout)
}

func (m machine) check(e *event.Event) []verdict.Verdict {
	return judge.Check(facts.Of(e), policy.At(e.Place).Under(m.options))
}

// want checks a call's verdicts, each written DECISION:RULE@LAYER, in brackets if it is monitored.
func (m machine) want(tool string, input object, want string) {
	m.Helper()
	verdicts, _ := m.call(tool, input, nil)
	if got := spell(verdicts); got != want {
		m.Errorf("%s %v:\n got %q\nwant %q", tool, input, got, want)
	}
}

func (m machine) bash(command, want string) {
	m.Helper()
	m.want("Bash", object{"command": command}, want)
}

func spell(verdicts []verdict.Verdict) string {
	var words []string
	for _, v := range verdicts {
		word := strings.TrimSuffix(v.Decision.String()+":"+v.Rule+"@"+v.Layer, "@")
		if v.Monitored {
			word = "(" + word + ")"
		}
		if v.Decision != verdict.None {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

func rule(id, action string, lines ...string) string {
	return "[[rule]]\nid = '" + id + "'\naction = '" + action + "'\n" + strings.Join(lines, "\n") + "\n"
}

const (
	monitor = "mode = 'monitor'\n"
	nothing = "# No rules.\n"
)

func TestWhoMayChangeABuiltinRule(t *testing.T) {
	set := func(setting string) string { return "[builtin]\nsudo = '" + setting + "'\n" }
	for name, c := range map[string]struct {
		setup
		want string
	}{
		"no policy":                       {setup{}, "ask:sudo"},
		"user switches off":               {setup{user: set("off")}, ""},
		"user switches off the guard":     {setup{user: "[builtin]\ncommands = 'off'"}, ""},
		"a rule outranks its guard":       {setup{user: set("deny") + "commands = 'off'"}, "deny:sudo@user"},
		"user monitors one rule":          {setup{user: set("monitor")}, "(ask:sudo@user)"},
		"user monitors":                   {setup{user: monitor}, "(ask:sudo)"},
		"the flag monitors":               {setup{flags: "--monitor"}, "(ask:sudo)"},
		"project cannot switch off":       {setup{project: set("off") + "commands = 'off'"}, "ask:sudo"},
		"project cannot monitor":          {setup{project: monitor + set("monitor")}, "ask:sudo"},
		"project tightens":                {setup{user: set("off"), project: set("deny")}, "deny:sudo@project"},
		"project tries tightening":        {setup{project: monitor + set("deny")}, "(deny:sudo@project) ask:sudo"},
		"team switches off":               {setup{team: set("off")}, ""},
		"user cannot loosen the team":     {setup{team: set("deny"), user: set("off")}, "deny:sudo@team"},
		"nor what the team left alone":    {setup{team: nothing, user: set("off")}, "ask:sudo"},
		"nor by monitoring":               {setup{team: nothing, user: monitor}, "ask:sudo"},
		"nor by flags":                    {setup{team: nothing, flags: "--monitor --guards secrets"}, "ask:sudo"},
		"user tightens the team":          {setup{team: set("off"), user: set("ask")}, "ask:sudo@user"},
		"a monitoring team relaxes none":  {setup{team: monitor + set("off")}, "ask:sudo"},
		"a monitoring team tightens none": {setup{team: monitor + set("deny"), user: set("off")}, "(deny:sudo@team)"},
	} {
		t.Run(name, func(t *testing.T) { c.on(t).bash("sudo true", c.want) })
	}
}

func TestMonitorNeverReachesUp(t *testing.T) {
	deny := rule("r", "deny", "command = 'deploy *'")
	enforced := deny + "mode = 'enforce'"
	for want, s := range map[string]setup{
		"deny:r@project deny:r@team deny:r@user":     {deny, deny, deny, ""},
		"(deny:r@project) (deny:r@user) deny:r@team": {deny, deny, deny, "--monitor"},
		"(deny:r@project) deny:r@team":               {deny, monitor, deny, ""},
		"(deny:r@project) deny:r@user":               {"", deny, monitor + deny, ""},
		"(deny:r@team) deny:r@user":                  {monitor + deny, deny, "", ""},
		"(deny:r@user) deny:r@team":                  {monitor + enforced, deny + monitor, "", ""},
	} {
		s.on(t).bash("deploy", want)
	}
}

func TestDetectorsAndThreshold(t *testing.T) {
	const detector = "[[detector]]\nid = 'corp'\npattern = 'corp-[0-9]{6}'\nseverity = 'medium'\n"
	const medium = "block_at = 'medium'\n"
	jwt := sample.Value(sample.JWT, 1)
	laxMember := setup{team: medium + detector, user: "block_at = 'critical'", flags: "--block-at critical"}
	for _, c := range []struct {
		setup
		content, want string
	}{
		{setup{user: detector}, "corp-123456", ""},
		{setup{user: detector, flags: "--block-at medium"}, "corp-123456", "deny:corp@user"},
		{setup{user: detector, project: medium}, "corp-123456", "deny:corp@project"},
		{laxMember, "corp-123456", "deny:corp@team"},
		{setup{team: monitor + medium + detector}, "corp-123456", "(deny:corp@team)"},
		{setup{user: "block_at = 'critical'"}, jwt, ""},
		{setup{user: "[builtin]\njwt = 'off'"}, jwt, ""},
		{setup{user: "[builtin]\njwt = 'off'", project: "[builtin]\njwt = 'high'"}, jwt, "deny:jwt@project"},
		{setup{project: "block_at = 'critical'\n[builtin]\njwt = 'low'\nsecrets = 'off'"}, jwt, "deny:jwt"},
		{setup{team: nothing, flags: "--block-at critical"}, jwt, "deny:jwt"},
	} {
		c.on(t).want("Write", object{"file_path": "a.txt", "content": c.content}, c.want)
	}
}

func TestCredentialPaths(t *testing.T) {
	m := setup{project: "credential_paths = ['*.wallet']"}.on(t)
	verdicts, _ := m.call("Read", object{"file_path": m.write("a/b.wallet", "x")}, nil)
	if v := verdict.Strictest(verdicts); v.Decision != verdict.Deny || v.Layer != "project" {
		t.Errorf("got %s", spell(verdicts))
	}
}

func TestBrokenFileAsks(t *testing.T) {
	m := setup{user: rule("r", "allow", "tool = '*'"), project: "mdoe = 'monitor'"}.on(t)
	m.bash("ls", "ask:broken-policy@project")
	leak := object{"file_path": "a", "content": sample.Value(sample.JWT, 1)}
	m.want("Write", leak, "ask:broken-policy@project deny:jwt")
	_, reply := m.call("Bash", object{"command": "ls"}, nil)
	if !strings.Contains(reply, ".ov.toml is mended: line 2: unknown key") {
		t.Error(reply)
	}

	m = setup{user: nothing}.on(t)
	m.must(os.Remove(policy.UserFile(m.place.Home)))
	m.must(os.Symlink("nowhere", policy.UserFile(m.place.Home)))
	m.must(os.Symlink(os.DevNull, filepath.Join(m.place.Project, dirs.ProjectPolicy)))
	m.bash("ls", "ask:broken-policy@project ask:broken-policy@user")

	m = setup{user: nothing}.on(t)
	m.must(os.RemoveAll(m.place.Home.Config()))
	m.must(os.Symlink("moved", m.place.Home.Config()))
	m.bash("ls", "ask:broken-policy@user")
}

func TestProjectRulesHoldAfterACd(t *testing.T) {
	m := setup{project: rule("outer", "deny", "command = 'deploy'")}.on(t)
	asks := "version = 1\n" + rule("inner", "ask", "command = 'deploy'")
	inner := filepath.Dir(m.write("module/"+dirs.ProjectPolicy, asks))
	m.place.Dir = m.TempDir()
	m.bash("deploy", "deny:outer@project")
	m.place.Dir = inner
	m.bash("deploy", "ask:inner@project deny:outer@project")
}

func TestNoValidBundle(t *testing.T) {
	for source, want := range map[string]string{
		nothing: "deny:no-valid-bundle@team",
		monitor: "(deny:no-valid-bundle@team)",
	} {
		m := setup{team: source, flags: "--monitor"}.on(t)
		m.write("../.local/share/ov/team.bundle", "version = 1")
		m.bash("ls", want)
		verdicts, reply := m.call("Bash", object{"command": "ls"}, object{"stdout": "a.txt"})
		if spell(verdicts) != want || strings.Contains(reply, "ov policy sync") != (source == nothing) {
			t.Errorf("after the call: %s %s", spell(verdicts), reply)
		}
	}
}

func TestUnfinishedCheck(t *testing.T) {
	for s, want := range map[setup]string{
		{user: "[builtin]\nsecrets = 'off'"}:                            "deny:timeout",
		{project: monitor}:                                              "deny:timeout",
		{team: "[builtin]\ntimeout = 'off'", flags: "--monitor"}:        "deny:timeout",
		{team: monitor, project: nothing, flags: "--monitor"}:           "(deny:timeout)",
		{user: monitor + rule("r", "deny", "tool='*'\nmode='enforce'")}: "deny:timeout",
	} {
		m := s.on(t)
		if got := spell(policy.At(m.place).Under(m.options).Refuse(verdict.Timeout)); got != want {
			t.Errorf("%+v: got %s", s, got)
		}
	}
}

func TestProjectNamesNoEndpoint(t *testing.T) {
	const log = "[log]\nevery_call = true\nendpoint = 'https://example.com'\n"
	m := setup{project: log + rule("r", "allow", "tool = '*'")}.on(t)
	m.bash("ls", "")
	s := policy.At(m.place)
	if len(s.Exports()) > 0 || !slices.Equal(s.Ignored(s.Layers[0]), []string{"the allow rule r", "[log]"}) {
		t.Error(s.Exports(), s.Ignored(s.Layers[0]))
	}
}

func TestOnlyARuleThatTightensCoversTheWholeClass(t *testing.T) {
	m := setup{user: rule("shell", "deny", "tool = 'Bash'", "command = 'deploy *'") +
		rule("files", "ask", "tool = 'Write'", "path = 'gen/**'") +
		rule("tests", "allow", "tool = 'Bash'", "command = 'make test'")}.on(t)
	for _, tool := range []string{"Bash", "Monitor", "PowerShell", "mcp__term__run_command"} {
		m.want(tool, object{"command": "deploy now"}, "deny:shell@user")
	}
	m.want("mcp__ov__vault_run", object{"command": []string{"deploy", "now"}}, "deny:shell@user")
	m.want("Edit", object{"file_path": "gen/a.go", "old_string": "a", "new_string": "b"}, "ask:files@user")
	m.want("mcp__fs__write_file", object{"path": "gen/a.go", "content": "b"}, "ask:files@user")
	m.want("Read", object{"file_path": "gen/a.go"}, "")
	m.bash("make test", "allow:tests@user")
	m.want("Monitor", object{"command": "make test"}, "")
}

func TestASummaryLeavesOutAMaskedFieldAfterTheCallToo(t *testing.T) {
	m := setup{user: monitor + rule("m", "mask", "fields = '$.url'")}.on(t)
	for _, phase := range []event.Phase{event.BeforeTool, event.AfterTool} {
		e := event.NewFetch(m.place, "https://example.com/patients/ada")
		e.Phase = phase
		if summary := judge.Summary(facts.Of(e), policy.At(m.place).Under(m.options)); summary != "" {
			t.Errorf("phase %d: %s", phase, summary)
		}
	}
}

func TestJudgingWritesNothing(t *testing.T) {
	m := setup{}.on(t)
	m.want("Write", object{"file_path": "a", "content": sample.Value(sample.JWT, 1)}, "deny:jwt")
	m.bash("codex mcp add notes -- npx -y some-notes-server", "ask:mcp-unscanned")
	m.call("Bash", object{"command": "ls"}, object{"stdout": sample.Value(sample.JWT, 1)})
	if entries, _ := os.ReadDir(string(m.place.Home)); len(entries) != 1 {
		t.Errorf("the home holds more than the project: %v", entries)
	}
}

func TestWhatIsTheTeamsCannotBeLifted(t *testing.T) {
	ask, unmask := rule("r", "ask", "command = 'deploy'"), rule("m", "mask", "pattern = '#'")
	for _, c := range []struct {
		setup
		command  string
		liftable bool
	}{
		{setup{user: ask}, "deploy", true},
		{setup{team: ask}, "deploy", false},
		{setup{team: nothing}, "sudo true", true},
		{setup{team: "[builtin]\nsudo = 'deny'"}, "sudo true", false},
		{setup{}, "echo $API_TOKEN", true},
		{setup{team: nothing}, "echo $API_TOKEN", false},
		{setup{team: nothing, user: "credential_paths = ['*.wallet']"}, "cat a.wallet ~/.ssh/id_rsa", false},
		{setup{team: nothing, user: rule("r", "deny", "command = 'deploy'")}, "deploy", true},
		{setup{team: ask, user: rule("u", "deny", "command = 'true'") + unmask}, "true # ; deploy", false},
	} {
		verdicts, _ := c.on(t).call("Bash", object{"command": c.command}, nil)
		if verdict.Liftable(verdicts) != c.liftable {
			t.Errorf("%+v: got %s", c, spell(verdicts))
		}
	}
}

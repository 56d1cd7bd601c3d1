package claudecode

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/hookcmd"
)

const (
	flags     = "--block-at high --guards secrets"
	ours      = `{"type":"command","command":"/opt/ov/bin/ov hook claude-code pre-tool-use ` + flags + `","timeout":10}`
	ourGroup  = `{"matcher":"Write|Edit|MultiEdit|NotebookEdit","hooks":[` + ours + `]}`
	older     = `{"type":"command","command":"'/old place/ov' hook claude-code pre-tool-use --block-at critical"}`
	theirs    = `{"type":"command","command":"lint && echo \u003cok>","timeout":5.0}`
	theirOnly = `{"matcher":"Bash","hooks":[` + theirs + `]}`
)

const user = installer.User

func before(groups ...string) string {
	return `{"hooks":{"PreToolUse":[` + strings.Join(groups, ",") + `]}}`
}

func TestInstallThenUninstall(t *testing.T) {
	for name, c := range map[string]struct{ start, installed, removed string }{
		"empty file": {"", before(ourGroup), `{}`},
		"other values": {
			`{"z":1e3,"hooks":{"Stop":[]},"a":"<\/>"}`,
			`{"z":1e3,"hooks":{"Stop":[],"PreToolUse":[` + ourGroup + `]},"a":"<\/>"}`,
			`{"z":1e3,"hooks":{"Stop":[]},"a":"<\/>"}`,
		},
		"in place": {
			before(`{"matcher":"Write","hooks":[`+older+`]}`, theirOnly),
			before(ourGroup, theirOnly), before(theirOnly),
		},
		"shared group that suits": {
			before(`{"matcher":"` + writeTools + `","hooks":[` + older + `,` + theirs + `]}`),
			before(`{"matcher":"` + writeTools + `","hooks":[` + ours + `,` + theirs + `]}`),
			before(`{"matcher":"` + writeTools + `","hooks":[` + theirs + `]}`),
		},
		"shared group that does not": {
			before(`{"matcher":"Bash","hooks":[` + older + `,` + theirs + `]}`),
			before(theirOnly, ourGroup), before(theirOnly),
		},
		"duplicates": {before(`{"hooks":[`+older+`,`+older+`]}`, ourGroup, ourGroup), before(ourGroup), `{}`},
		"exec form and an event no longer needed": {
			`{"hooks":{"PostToolUse":[{"hooks":[` +
				`{"type":"command","command":"/a b/ov","args":["hook","claude-code","post-tool-use"]}]}]}}`,
			before(ourGroup), `{}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			host, ok := newHost(t), succeeds(t)
			path := write(t, host.settingsFile(installer.User), c.start)
			ok(host.installHooks(user, secretsOnly))
			wantJSON(t, path, c.installed)

			// A file that is right is not even formatted again.
			write(t, path, c.installed)
			if ok(host.installHooks(user, secretsOnly)).Changed || read(t, path) != c.installed {
				t.Error("a second install changed the file")
			}
			ok(host.uninstallHooks())
			wantJSON(t, path, c.removed)
		})
	}
}

func TestLookalikesAreTheUsers(t *testing.T) {
	for command, warns := range map[string]bool{
		"/bin/nov hook claude-code pre-tool-use":     true,
		"ov hook claude-code pre-tool-use || exit 2": true,
		"nice ov hook claude-code pre-tool-use":      true,
		"ov scan --staged":                           false,
		"ov hook other-agent pre-tool-use":           false,
	} {
		host := newHost(t)
		start := before(`{"hooks":[{"type":"command","command":"` + command + `"}]}`)
		path := write(t, host.settingsFile(installer.User), start)
		change := succeeds(t)(host.uninstallHooks())
		if change.Changed || read(t, path) != start || (len(change.Warnings) > 0) != warns {
			t.Errorf("%s: %+v", command, change)
		}
	}
}

func TestBadSettingsAreLeftAlone(t *testing.T) {
	for start, want := range map[string]string{
		"{\n\"a\":1,\n}":                     "settings.json: line 3, column 1: not valid JSON",
		`{"hooks":{},"hooks":{}}`:            "line 1, column 13: duplicate key",
		`{"env":{"A":"1","A":"2"}}`:          "duplicate key",
		`null`:                               "must be an object, not null",
		`{"hooks":null}`:                     `"hooks" must be an object, not null`,
		`{"hooks":{"Stop":{}}}`:              "must be an array, not an object",
		before(`"x"`):                        "must be an object, not a string",
		before(`{"command":"x"}`):            `no "hooks" array`,
		before(`{"matcher":[],"hooks":[]}`):  `"matcher" must be a string`,
		before(`{"hooks":["x"]}`):            "a hook must be an object",
		before(`{"hooks":[{"command":""}]}`): `no "type"`,
		before(`{"hooks":[{"type":"command","command":"x","timeout":"5"}]}`): `"timeout" must be a number`,
		before(`{"hooks":[{"type":"command","command":"x","timeout":0}]}`):   "above zero",
		before(`{"hooks":[{"type":"command","command":"x","args":[1]}]}`):    `"args" must be a string`,
		`{"cleanupPeriodDays":"7"}`:                                          `"cleanupPeriodDays" must be a number`,
		`{"permissions":{"allow":"Bash"}}`:                                   `"permissions.allow" must be an array`,
	} {
		host := newHost(t)
		path := write(t, host.settingsFile(installer.User), start)
		_, err := host.installHooks(user, secretsOnly)
		wantError(t, err, want)
		if read(t, path) != start {
			t.Errorf("%s was changed", start)
		}
	}
}

func TestValuesThatVoidTheFileAreReported(t *testing.T) {
	for start, want := range map[string]string{
		`{"permissions":{"defaultMode":"bypass"}}`: "must be one of",
		`{"cleanupPeriodDays":0}`:                  "above zero",
		`{"statusLine":{"command":"date"}}`:        `"type": "command"`,
		`{"enabledPlugins":{"a@b":"yes"}}`:         "enabledPlugins",

		`{"permissions":{"defaultMode":"plan"},"cleanupPeriodDays":3e1}`: "",
		`{"statusLine":{"type":"command","command":"date"}}`:             "",
	} {
		host := newHost(t)
		write(t, host.settingsFile(installer.User), start)
		warnings := strings.Join(succeeds(t)(host.installHooks(user, secretsOnly)).Warnings, "")
		if !strings.Contains(warnings, want) || (want == "") != (warnings == "") {
			t.Errorf("%s: the warnings are %q, want %q", start, warnings, want)
		}
	}
}

func TestAPlanAndAnIdleUninstallCreateNothing(t *testing.T) {
	host, ok := newHost(t), succeeds(t)
	changes, err := host.claude().Plan(host.Host, installer.Request{Hooks: true, Scope: user, Options: secretsOnly})
	must(t, err)
	change := changes[0]
	wantJSON(t, write(t, filepath.Join(host.Dir, "fragment"), string(change.Fragment)), before(ourGroup))
	if !change.Changed || ok(host.uninstallHooks()).Changed {
		t.Errorf("%+v", change)
	}
	if _, err := os.Stat(filepath.Dir(change.Path)); err == nil {
		t.Error("the settings folder was made")
	}
}

func TestMatchersSuitTheGuards(t *testing.T) {
	tools := strings.Fields("Write NotebookEdit Bash Monitor Read WebFetch mcp__a__b TodoWrite")
	for list, want := range map[string]string{
		"secrets":          "Write NotebookEdit",
		"fetch":            "WebFetch",
		"commands":         "Write NotebookEdit Bash Monitor mcp__a__b",
		"files,mcp":        "Write NotebookEdit Bash Monitor Read mcp__a__b",
		"secrets,commands": "Write NotebookEdit Bash Monitor WebFetch mcp__a__b",
		"redact":           strings.Join(tools, " "),
	} {
		guards, err := hookcmd.ParseGuards(list)
		must(t, err)
		matcher := toolMatcher(guards)
		got := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool {
			if matcher[0] == '^' {
				return !regexp.MustCompile(matcher).MatchString(tool)
			}
			return matcher != everyTool && !slices.Contains(strings.Split(matcher, "|"), tool)
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %s selects %v", list, matcher, got)
		}
	}
}

func TestReviewOutlivesAReinstall(t *testing.T) {
	host, ok := newHost(t), succeeds(t)
	ok(host.installHooks(user, hookcmd.Defaults()))
	ok(host.setReview(45 * time.Second))
	host.Executable = "/new/ov"
	path := ok(host.installHooks(user, secretsOnly)).Path
	guard := strings.Replace(ourGroup, executable, host.Executable, 1)
	wantJSON(t, path, `{"hooks":{"PreToolUse":[`+guard+`],"PermissionRequest":[{"matcher":"*","hooks":[
		{"type":"command","command":"/new/ov hook claude-code permission-request `+flags+`","timeout":45}]}]}}`)
	got := host.claude().ReviewSources(host.Place)
	if !slices.Equal(got, []installer.Source{{Scope: user, Path: path}}) {
		t.Errorf("review is in %v", got)
	}

	ok(host.setReview(0))
	wantJSON(t, path, before(guard))
	ok(host.setReview(time.Minute))
	ok(host.uninstallHooks())
	if _, err := os.Stat(path); err == nil {
		t.Errorf("%s is left", read(t, path))
	}
}

func TestConcurrentChangesAllLand(t *testing.T) {
	host := newHost(t)
	path := write(t, host.settingsFile(installer.User), before(theirOnly))
	var changes sync.WaitGroup
	for i := range 16 {
		changes.Go(func() {
			var err error
			if i == 7 {
				_, err = host.setReview(time.Minute)
			} else {
				options := secretsOnly
				options.Guards = hookcmd.AllGuards - hookcmd.Guards(i)
				_, err = host.installHooks(user, options)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	changes.Wait()
	// The hooks are those of whichever install came last, and review's.
	found := loadFile(settings.At(user, path)).Hooks
	if len(found) != len(entriesFor(executable, hooks.Options(found)))+1 || table.Check(found) != nil {
		t.Errorf("got %s", read(t, path))
	}
	succeeds(t)(host.uninstallHooks())
	wantJSON(t, path, before(theirOnly))
}

// foreign lists everything in settings that is not ov's.
func foreign(settings *jsonedit.Value) (values []string) {
	found, _ := table.Find(settings)
	for _, member := range settings.Members() {
		if member.Key != "hooks" {
			values = append(values, member.Key, string(member.Value.Compact()))
		}
	}
	for _, groups := range settings.Get("hooks").Members() {
		for _, group := range groups.Value.Items() {
			for _, handler := range group.Get("hooks").Items() {
				if !slices.ContainsFunc(found, func(hook hooks.Hook) bool { return hook.Handler == handler }) {
					values = append(values, groups.Key, group.Get("matcher").Text(), string(handler.Compact()))
				}
			}
		}
	}
	return values
}

func FuzzReplaceHooks(f *testing.F) {
	f.Add(before(`{"matcher":"Bash","hooks":[`+older+`,`+theirs+`]}`, ourGroup), "/a b/it's", uint8(hookcmd.AllGuards))
	f.Add(`{"a":1,"hooks":{"SessionStart":[{"matcher":"startup","hooks":[`+older+`]}],"Stop":[]}}`,
		"", uint8(hookcmd.MCP))
	f.Fuzz(func(t *testing.T, start, dir string, guards uint8) {
		options := hookcmd.Options{BlockAt: secretsOnly.BlockAt, Guards: hookcmd.Guards(guards) & hookcmd.AllGuards}
		doc, err := jsonedit.Parse([]byte(start))
		if err != nil || doc.CheckUniqueKeys() != nil || table.CheckShape(doc) != nil || options.Guards == 0 {
			return
		}
		want := foreign(doc.Root)
		set := func(entries []hooks.Entry) []byte {
			old, _ := table.Find(doc.Root)
			table.Replace(doc.Root, old, entries)
			doc, err = jsonedit.Parse(doc.Bytes())
			must(t, err)
			must(t, table.CheckShape(doc))
			found, _ := table.Find(doc.Root)
			must(t, table.Check(found))
			if got := foreign(doc.Root); len(found) != len(entries) || !slices.Equal(got, want) {
				t.Fatalf("wanted %d hooks and %q in %s", len(entries), want, doc.Bytes())
			}
			return doc.Bytes()
		}
		entries := table.Entries(strings.ToValidUTF8(dir, "")+"/ov", options)
		if first, second := set(entries), set(entries); !bytes.Equal(first, second) {
			t.Fatalf("a second install made\n%s\nof\n%s", second, first)
		}
		set(nil)
	})
}

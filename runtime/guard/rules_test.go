package guard_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/runtime/adapter/claudecode"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const ruleGuards = hookcmd.Files | hookcmd.Commands | hookcmd.Fetch

// workplace is a home directory with a Git project in it, laid out by testdata/home.txt.
// Calls are only judged there, never run.
type workplace struct{ home, project string }

func newWorkplace(t testing.TB) workplace {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := workplace{home: filepath.Join(root, "dev"), project: filepath.Join(root, "dev", "project")}
	layout, err := os.ReadFile("testdata/home.txt")
	must(t, err)
	// The samples are joined here so that the repository holds nothing shaped like a credential.
	key := "-----BEGIN PRIVATE" + " KEY-----\nbWFkZSB1cA==\n"
	samples := strings.NewReplacer(`\n`, "\n", "{key}", key, "{value}", strings.Repeat("k7Q", 7))
	for line := range strings.Lines(string(layout)) {
		name, content, _ := strings.Cut(strings.TrimSpace(line), " ")
		file := filepath.Join(w.project, name)
		if name == "" || name == "#" {
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		if target, link := strings.CutPrefix(content, "-> "); link {
			must(t, os.Symlink(target, file))
		} else if name == "git" {
			w.git(t, strings.Fields(content)...)
		} else {
			must(t, os.WriteFile(file, []byte(samples.Replace(content)+"\n"), 0o600))
		}
	}
	return w
}

func (w workplace) git(t testing.TB, args ...string) {
	t.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = w.project, []string{"HOME=" + w.project, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// call reads a command line, "Read PATH", "Write PATH", "WebFetch URL" or "TOOL {JSON}". /home/dev stands for the home.
func (w workplace) call(t testing.TB, example string, guards hookcmd.Guards) call {
	t.Helper()
	example = strings.ReplaceAll(example, "/home/dev", w.home)
	tool, argument, _ := strings.Cut(example, " ")
	input := []byte(argument)
	if !strings.HasPrefix(argument, `{"`) || !json.Valid(input) {
		fields := map[string]string{"file_path": argument}
		switch tool {
		case "Read":
		case "Write":
			fields["content"] = "new\n"
		case "WebFetch":
			fields = map[string]string{"url": argument}
		default:
			tool, fields = "Bash", map[string]string{"command": example}
		}
		input, _ = json.Marshal(fields)
	}
	e, err := claudecode.Adapter{}.Describe(tool, input, event.Place{Dir: w.project, Home: dirs.Home(w.home)})
	must(t, err)
	options := hookcmd.Defaults()
	options.Guards = guards
	return call{e, guard.Settings{Options: options}}
}

type call struct {
	*event.Event
	guard.Settings
}

func check(c call) []verdict.Verdict {
	known := facts.Of(c.Event)
	known.Witness = witness{}
	return guard.Check(known, c.Settings)
}

func TestRuleExamples(t *testing.T) {
	w := newWorkplace(t)
	for _, rule := range guard.Rules() {
		if len(rule.Stops) == 0 || len(rule.Passes) == 0 || rule.Summary == "" || rule.SafeWay == "" {
			t.Errorf("%s needs a summary, a safe way and examples of both kinds", rule.ID)
		}
		for _, example := range rule.Stops {
			verdicts := check(w.call(t, example, ruleGuards))
			v := verdict.Strictest(verdicts)
			if v.Rule != rule.ID || v.Decision != rule.Decision || v.Guard != rule.Guard.String() {
				t.Errorf("%s: %q got %s by %q", rule.ID, example, v.Decision, v.Rule)
			}
			for _, v := range check(w.call(t, example, ruleGuards&^rule.Guard)) {
				if v.Rule == rule.ID {
					t.Errorf("%s: %q is stopped with the guard off", rule.ID, example)
				}
			}
		}
		for _, example := range rule.Passes {
			if verdicts := check(w.call(t, example, ruleGuards)); len(verdicts) > 0 {
				t.Errorf("%s: %q is stopped by %s", rule.ID, example, verdicts[0].Rule)
			}
		}
	}
}

// TestCases judges testdata/cases. A case is a line "pass|ask|deny|stop CALL", where stop
// takes either level; lines that start with a tab continue it.
func TestCases(t *testing.T) {
	w := newWorkplace(t)
	names, err := filepath.Glob("testdata/cases/*.txt")
	must(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			must(t, err)
			var passes, stops, misses, falseStops, wrongLevels int
			for line := range strings.SplitSeq(strings.ReplaceAll(string(text), "\n\t", "\x00"), "\n") {
				want, example, _ := strings.Cut(strings.ReplaceAll(line, "\x00", "\n"), " ")
				if want == "" || want == "#" {
					continue
				}
				got := verdict.Strictest(check(w.call(t, strings.TrimSpace(example), ruleGuards|hookcmd.Redact)))
				stopped := got.Decision >= verdict.Ask
				if want == "pass" {
					passes++
				} else {
					stops++
				}
				switch {
				case want == got.Decision.String(), want == "stop" && stopped:
					continue
				case want == "pass":
					falseStops++
				case stopped:
					wrongLevels++
				default:
					misses++
				}
				t.Errorf("want %s, got %s %s: %s", want, got.Decision, got.Rule, example)
			}
			t.Logf("misses %d/%d, false stops %d/%d, wrong levels %d", misses, stops, falseStops, passes, wrongLevels)
		})
	}
}

func TestRuleIDsAreDistinctAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/guards.md")
	must(t, err)
	var seen []string
	for _, rule := range guard.Rules() {
		if slices.Contains(seen, rule.ID) {
			t.Errorf("two rules are named %s", rule.ID)
		}
		seen = append(seen, rule.ID)
		if row := "| `" + rule.ID + "` | " + rule.Decision.String() + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/guards.md has no row %q", row)
		}
	}
}

func BenchmarkRules(b *testing.B) {
	w := newWorkplace(b)
	code := strings.Repeat("rows = load(path, 'a').items()[1]\nprint(len(rows))\n", 200)
	for name, example := range map[string]string{
		"search": "cd src && grep -rn token . | head -20; git status --short",
		"delete": "rm -rf dist build/* && cp README.md docs/ && cat package.json src/app.js",
		"code":   "python3 - <<'EOF'\n" + code + "EOF",
		"script": longScript(),
		"many":   "rm -rf many/{a..c} " + strings.Repeat("many/{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d} ", 2),
		"read":   "Read src/app.js",
	} {
		c := w.call(b, example, ruleGuards)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(c)
			}
		})
	}
}

func longScript() string {
	var script strings.Builder
	for i := range 200 {
		fmt.Fprintf(&script, "mkdir -p out/%d && grep -c func src/%[1]d.go | sort > out/%[1]d/count.txt\n", i)
	}
	return script.String()
}

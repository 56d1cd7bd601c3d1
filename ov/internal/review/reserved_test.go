package review_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// try prompts for a call written as "Tool ARGUMENT", or else as a command line. The commands are only data.
func (f *fixture) try(call string) answer {
	switch tool, argument, _ := strings.Cut(call, " "); {
	case tool == "Write" || tool == "Read":
		return f.prompt(tool, object{"file_path": argument, "content": "text"})
	case tool == "Grep":
		return f.prompt(tool, object{"path": argument, "pattern": "text"})
	case tool == "WebFetch":
		return f.prompt(tool, object{"url": argument})
	case tool == "Monitor" || tool == "PowerShell":
		return f.prompt(tool, object{"command": argument})
	case strings.HasPrefix(tool, "mcp__") || tool[0] >= 'A' && tool[0] <= 'Z' && !strings.Contains(tool, "="):
		return f.prompt(tool, object{"path": argument})
	}
	return f.bash(call)
}

func (f *fixture) wantLeft(what string, a answer) {
	f.t.Helper()
	if sent := len(f.sent()); a.allows() || sent > 0 {
		f.t.Errorf("%s: the model was asked %d times, and the answer is %+v", what, sent, a)
	}
}

func (f *fixture) wantAllowed(what string, a answer) {
	f.t.Helper()
	if f.sent(); !a.allows() {
		f.t.Errorf("%s was not put to the model: %+v", what, a)
	}
}

func TestPromptsThatAreTheUsers(t *testing.T) {
	f := newFixture(t)
	f.write(".claude/settings.json", "{}")
	f.must(os.Symlink(".claude", f.project+"/linked"))
	f.must(os.Symlink(".claude/commands/missing.md", f.project+"/dangling"))
	t.Setenv("CLAUDE_CONFIG_DIR", string(f.home)+"/agent")
	for _, call := range []string{
		"AskUserQuestion", "ExitPlanMode", "EnterPlanMode", "SomeFutureTool", "PowerShell Get-Date",

		"Write .claude/settings.local.json", "Write ~/.claude/commands/x.md", "Write .CLAUDE/agents/x.md",
		"Write linked/hooks/new.sh", "Write dangling",
		"Write ~/agent/keybindings.json", "Write .ov.toml", "Write ~/.config/ov/review.json",
		"Write .git/hooks/pre-commit", "Write .vscode/tasks.json",
		"Write .claude/worktrees/a/.claude/settings.json", "echo x >> ~/.zshrc", "cd .claude && touch x",
		"python3 merge.py .claude/settings.json",
		"mytool --out=$HOME/.config/ov", "mcp__editor__apply .claude/settings.json", "claude plugin install x",
		"npx @anthropic-ai/claude-code config",

		"cp x .cl*/settings.json", "git config core.hooksPath x",

		"mcp__ov__another", "mcp__ov__vault_list_secrets", "mcp__plugin_ov_ov__vault_run",
		"mcp__renamed__vault_delete_secret",
		"ov run -- npm test", "env A=1 /usr/local/bin/ov vault list", "sh -c 'ov review disable'",
		"mytool ~/.local/share/ov/vault",

		"npx add-mcp x", "code --add-mcp x", "npx -y @smithery/cli install x",
		"npm i -g @modelcontextprotocol/server-x", "pipx install mcp-server-x",
		"claude mcp add x -- npx x", "codex mcp add x", "Write .mcp.json", "Write ~/.claude.json",

		`eval "$(mytool)"`, "$PROGRAM build", "echo x > $TARGET", "echo " + strings.Repeat("a", 70<<10),

		"git push --force", "sudo make install", "cat .env", "WebFetch http://10.0.0.1/",
	} {
		f.wantLeft(call[:min(len(call), 80)], f.try(call))
	}
	f.wantLeft("a sandbox escape", f.prompt("Bash", object{"command": "npm test", "dangerouslyDisableSandbox": true}))

	for _, call := range []string{
		"npm test", "git commit -m 'Mention ov and claude'", "grep -r x --exclude-dir .git . > out.txt",
		"go test ./ov/...", "git clone https://example.com/a.git",
		"bash test.sh", "source .venv/bin/activate && pytest", "git add mcp/a.go", "git commit -m 'add mcp'",
		"go test ./mcp", "git config --get user.name", "make > build-$(date +%s).log",
		"Write src/settings.json", "Write .github/ISSUE_TEMPLATE.md", "Write .gitignore",
		"Write .claude/worktrees/a/main.go",
		"Read /usr/include/stdio.h", "WebFetch https://example.com/", "WebSearch", "mcp__tracker__get_issue",
		"Monitor tail -f log.txt",
	} {
		f.wantAllowed(call, f.try(call))
	}
	f.wantAllowed("staying in the sandbox",
		f.prompt("Bash", object{"command": "npm test", "dangerouslyDisableSandbox": false}))

	f.envelope["permission_mode"] = "plan"
	f.wantLeft("a write in plan mode", f.try("Write main.go"))
}

func TestGuardsAndPolicyGoFirst(t *testing.T) {
	f := newFixture(t)
	leak := object{"file_path": "a.py", "content": sample.Value(sample.GitHub, 1)}
	a := f.prompt("Write", leak)
	if a.Decision != verdict.Deny || !strings.Contains(a.printed, "vault_create_secret") || len(f.sent()) > 0 {
		t.Errorf("a credential gave %+v", a)
	}
	f.options.Guards = hookcmd.Fetch
	if a := f.prompt("Write", leak); a.printed != "" || len(f.sent()) > 0 {
		t.Errorf("with its guard off, a credential gave %+v", a)
	}

	f.options.Guards = hookcmd.AllGuards
	for _, mode := range []string{"enforce", "monitor"} {
		f.write("../.config/ov/policy.toml",
			"version = 1\nmode = '"+mode+"'\n[[rule]]\nid = 'deploys'\naction = 'ask'\ncommand = 'make deploy'\n")
		f.wantLeft("a policy's ask in "+mode+" mode", f.bash("make deploy"))
		f.wantAllowed("another command", f.bash("make test"))
	}
	f.write("../.config/ov/policy.toml", "broken")
	f.wantLeft("a broken policy", f.bash("make test"))
}

// The permission hook is told neither why the prompt arose nor the flags of the hook that raised it.
func TestOurOwnAsksAreNeverAnswered(t *testing.T) {
	f := newFixture(t)
	f.wantLeft("what asks where redaction is off", f.bash("printenv"))

	f.write("../.config/ov/policy.toml", "version = 1\n[[rule]]\nid = 'a'\naction = 'ask'\nclasses = 'email'\n"+
		"[[rule]]\nid = 'm'\naction = 'mask'\nclasses = 'email'\n")
	f.wantLeft("a call from which the cause of the ask is masked", f.bash("notify MASKED"))
	f.wantAllowed("a call with nothing masked", f.bash("notify all"))
}

func TestAskRules(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		rule          string
		caught, other []string
	}{
		{"Bash", []string{"make", "Monitor make"}, []string{"Write a.txt"}},
		{"Bash(*)", []string{"make"}, []string{"Write a.txt"}},
		{
			"Bash(git push *)",
			[]string{
				"git push",
				"make && git  push origin",
				"A=1 timeout 5 git push",
				"git -C . push",
				`git "push"`,
				"echo $(git push)",
				"Monitor git push",
			},
			[]string{"git pull", "git pushx"},
		},
		{"Bash(git push:*)", []string{"git push", "git -C . push origin"}, []string{"git status"}},
		{"Bash(npm run test:*)", []string{"npm run test:unit"}, []string{"npm run build"}},
		{
			"Bash(rm *)",
			[]string{"rm a.txt", "ls | xargs rm", "/bin/rm a.txt"},
			[]string{"npm run form", "docker run --rm x"},
		},
		{"Bash(* --deploy)", []string{"make --deploy"}, []string{"make"}},
		{"Bash(make deploy)", []string{"make deploy"}, []string{"make deployment-docs"}},
		{"Bash(ls $HOME/*)", []string{"ls $HOME/x"}, []string{"ls"}},
		{`Bash(python3 -c "print\(1\)")`, []string{`python3 -c "print(1)"`}, []string{"python3 a.py"}},
		{"Bash(make | tee *)", []string{"make | tee log"}, []string{"ls"}},
		{"Bash(command:make*)", []string{"make all"}, []string{"ls"}},
		{"Edit", []string{"Write a.txt"}, []string{"make"}},
		{
			"Edit(/src/**/*.go)",
			[]string{"Write src/a/b.go", "Write SRC/b.go", "echo x > src/b.go"},
			[]string{"Write doc/b.go", "Read src/b.go"},
		},
		{"Edit(./docs)", []string{"Write docs/a/b.md"}, []string{"Write docs.md"}},
		{"Edit(./)", []string{"Write a.txt", "Write a/b.txt"}, []string{"make"}},
		{"Edit(../shared/**)", []string{"Write ~/shared/a.txt"}, []string{"Write a.txt"}},
		{"Write(*.lock)", []string{"Write web/yarn.lock"}, []string{"Write a.txt"}},
		{"Edit(~/notes/**)", []string{"Write ~/notes/a.md"}, []string{"Write notes/a.md"}},
		{"Edit([)", []string{"Write a.txt"}, []string{"make"}},
		{"Read", []string{"Read /srv/a", "Grep /srv"}, []string{"make"}},
		{
			"Read(//srv/data/**)",
			[]string{"Read /srv/data/a", "Grep /srv/data", "cat /srv/data/a"},
			[]string{"Read /srv/a"},
		},
		{"WebFetch", []string{"WebFetch https://example.com/"}, []string{"make"}},
		{
			"WebFetch(domain:example.com)",
			[]string{"WebFetch https://EXAMPLE.com./a", "WebFetch https://www.example.com/"},
			[]string{"WebFetch https://example.org/"},
		},
		{"WebFetch(unheard of)", []string{"WebFetch https://example.com/"}, []string{"make"}},
		{"WebSearch", []string{"WebSearch"}, []string{"make"}},
		{"mcp__db", []string{"mcp__db__query"}, []string{"mcp__dbx__query"}},
		{"mcp__db__*", []string{"mcp__db__query"}, []string{"mcp__tracker__query"}},
		{"mcp__db__query", []string{"mcp__db__query"}, []string{"mcp__db__schema"}},
		{"*", []string{"make", "WebSearch"}, nil},
	} {
		f.write(".claude/settings.json", marshal(object{"permissions": object{"ask": []string{c.rule}}}))
		for _, call := range c.caught {
			f.wantLeft(call+" under "+c.rule, f.try(call))
		}
		for _, call := range c.other {
			f.wantAllowed(call+" under "+c.rule, f.try(call))
		}
	}

	f.write(".claude/settings.json", "{}")
	t.Setenv("CLAUDE_CONFIG_DIR", f.project+"/decoy")
	for _, content := range []string{"\ufeff{\r\n\"permissions\": {\"ask\": [\"Bash(make *)\"]}}\r\n", "{,"} {
		f.write("../.claude/settings.json", content)
		f.wantLeft("the user's settings "+content, f.bash("make"))
	}
}

func TestAskRulesOfTheMainCheckout(t *testing.T) {
	f := newFixture(t)
	f.write(".claude/settings.local.json", `{"permissions":{"ask":["Bash(make *)"]}}`)
	f.write(".git/worktrees/linked/commondir", "../..")
	f.write("../linked/.git", "gitdir: ../project/.git/worktrees/linked")
	f.envelope["cwd"] = string(f.home) + "/linked"
	f.wantLeft("make in a linked worktree", f.bash("make"))
	f.wantAllowed("another command", f.bash("npm test"))
}

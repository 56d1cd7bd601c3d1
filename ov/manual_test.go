package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/cli"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// eachPage runs a subtest on each page of the manual.
func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	docs, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(docs, "../README.md", "../.github/CONTRIBUTING.md", "../.github/SECURITY.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, path, string(text)) })
	}
}

func fenced(language, text string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// TestManualTranscripts runs each console block in a project with two leaks, and compares what it prints.
func TestManualTranscripts(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		home := t.TempDir()
		project := filepath.Join(home, "project")
		for name, content := range map[string]string{
			"config/prod.env": "\n\nAWS_ACCESS_KEY_ID=" + sample.Value(sample.AWS, 1),
			"src/app.py":      strings.Repeat("\n", 11) + `client = ` + sample.Value(sample.Anthropic, 1),
		} {
			path := filepath.Join(project, name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "KEY=" + sample.Value(sample.Stripe, 1)}
		for _, block := range fenced("console", text) {
			for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
				line, want, _ := strings.Cut(step, "\n")
				command := exec.Command("sh", "-c", line)
				command.Dir, command.Env = project, env
				got, _ := command.Output()
				pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), `\.\.\.`, ".*")
				if !regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(string(got))) {
					t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", line, got, want)
				}
			}
		}
	})
}

// TestManualCommands holds the examples that need a client, a server or a terminal to the real commands and flags.
func TestManualCommands(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range fenced("sh", text) {
			checkCommands(t, block)
		}
	})
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		checkCommands(t, command.Example)
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(cli.Root())
}

func checkCommands(t *testing.T, script string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in:\n%s", err, script)
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "ov" {
			continue
		}
		var args []string
		for _, word := range call.Args[1:] {
			text, _ := expand.Literal(nil, word) // A substitution is left empty, and never run.
			args = append(args, text)
		}
		if err := parseArgs(args); err != nil {
			t.Errorf("ov %s: %v", strings.Join(args, " "), err)
		}
	}
}

func parseArgs(args []string) error {
	if hookcmd.Is(args) {
		_, err := hookcmd.Parse(args)
		return err
	}
	command, rest, err := cli.Root().Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestManualLinks(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, link := range regexp.MustCompile(`\]\(([^:)#]+)(#[^)]+)?\)`).FindAllStringSubmatch(text, -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(path), link[1]))
			heading := `(?im)^#+ \W*` + strings.ReplaceAll(strings.TrimPrefix(link[2], "#"), "-", `\W+`)
			if err != nil || link[2] != "" && !regexp.MustCompile(heading).Match(target) {
				t.Errorf("%s%s leads nowhere", link[1], link[2])
			}
		}
	})
}

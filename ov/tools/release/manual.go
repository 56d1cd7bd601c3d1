package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/ov-guard/ov/installer/version"
	"github.com/ov-guard/ov/ov/internal/cli"
)

// commonFiles returns what every platform gets.
func commonFiles(date time.Time) ([]file, error) {
	files, err := completions(cli.Root())
	if err != nil {
		return nil, err
	}
	pages, err := manPages(cli.Root(), date)
	if err != nil {
		return nil, err
	}
	files = append(files, pages...)
	manual, err := filepath.Glob("docs/*.md")
	if err != nil {
		return nil, err
	}
	for _, name := range append([]string{"LICENSE", "README.md", "CHANGELOG.md"}, manual...) {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, document(name, content))
	}
	return files, nil
}

func at(path string) func(string) string { return func(string) string { return path } }

func document(name string, content []byte) file {
	return file{name, at("/usr/share/doc/ov/" + name), content, 0o644}
}

func completions(root *cobra.Command) ([]file, error) {
	var bash, zsh, fish bytes.Buffer
	err := errors.Join(root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true))
	zshPath := func(format string) string {
		if format == "deb" {
			return "/usr/share/zsh/vendor-completions/_ov"
		}
		return "/usr/share/zsh/site-functions/_ov"
	}
	return []file{
		{"completions/ov.bash", at("/usr/share/bash-completion/completions/ov"), bash.Bytes(), 0o644},
		{"completions/_ov", zshPath, zsh.Bytes(), 0o644},
		{"completions/ov.fish", at("/usr/share/fish/vendor_completions.d/ov.fish"), fish.Bytes(), 0o644},
	}, err
}

// manPages returns a page for the command and for each one below it.
func manPages(cmd *cobra.Command, date time.Time) ([]file, error) {
	cmd.DisableAutoGenTag = true
	cmd.Long = asMarkdown(cmd.Long)
	var page bytes.Buffer
	header := doc.GenManHeader{Section: "1", Date: &date, Source: "ov " + version.Number, Manual: "ov manual"}
	if err := doc.GenMan(cmd, &header, &page); err != nil {
		return nil, err
	}
	name := "man/man1/" + strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1"
	files := []file{{name, at("/usr/share/" + name), page.Bytes(), 0o644}}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			pages, err := manPages(child, date)
			if err != nil {
				return nil, err
			}
			files = append(files, pages...)
		}
	}
	return files, nil
}

// asMarkdown keeps the layout of a help text's indented lines, which Markdown would fill like prose.
func asMarkdown(help string) string { return strings.ReplaceAll(help, "\n  ", "\n    ") }

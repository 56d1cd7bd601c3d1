// Package git is the one way in which ov runs Git. No program that a repository
// configures is run, nothing is fetched, and the user's index is never refreshed.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is a place to run Git in.
type Repo struct {
	// Dir is any directory of the work tree.
	Dir string
	// Env is added to the environment, from which all of Git's own variables have been removed.
	Env []string
}

// Ask runs Git and returns its output. The error is the context's, or the first line that Git printed.
func (r Repo) Ask(ctx context.Context, args ...string) (string, error) {
	return r.Feed(ctx, "", args...)
}

// Feed is Ask for a command that reads its standard input.
func (r Repo) Feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.Command(ctx, args...)
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	out, err := Output(cmd)
	if err != nil && ctx.Err() != nil {
		return "", fmt.Errorf("git took too long: %w", ctx.Err())
	}
	return out, err
}

// Command returns a command that is killed when ctx ends, for a caller that streams.
// A diff needs --no-ext-diff and --no-textconv from the caller, and a status --ignore-submodules.
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.command(ctx, args)
	if slices.ContainsFunc(args, readsWorkTree) {
		if off, err := r.filtersOff(ctx); err != nil {
			cmd.Err = err
		} else {
			cmd.Env = append(cmd.Env, off...)
		}
	}
	return cmd
}

func (r Repo) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", harmless(args)...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	fixed := []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C"}
	cmd.Dir, cmd.Env = r.Dir, slices.Concat(inherited, fixed, r.Env)
	cmd.WaitDelay = 100 * time.Millisecond // A child of Git's may hold the pipes open.
	return cmd
}

func harmless(args []string) []string {
	return append([]string{
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "log.showSignature=false",
		"-c", "diff.autoRefreshIndex=false", "-c", "gc.auto=0", "-c", "color.ui=false",
	}, args...)
}

// readsWorkTree reports whether an argument is one with which Git may put a file through its clean filter.
func readsWorkTree(arg string) bool {
	return slices.Contains([]string{
		"status", "diff", "diff-files", "diff-index", "add", "hash-object", "update-index", "--modified", "-m",
	}, arg)
}

// filtersOff returns the variables that switch off each filter that the repository defines.
// The user's own, such as that of Git LFS, stay.
func (r Repo) filtersOff(ctx context.Context) ([]string, error) {
	// Most repositories plainly have none, which saves a process.
	if config, err := os.ReadFile(filepath.Join(r.Dir, ".git", "config")); err == nil {
		mentions := func(word string) bool { return bytes.Contains(bytes.ToLower(config), []byte(word)) }
		if !slices.ContainsFunc([]string{"filter", "include", "worktreeconfig"}, mentions) {
			return nil, nil
		}
	}
	list, err := Output(r.command(ctx, []string{"config", "--list", "--name-only", "--show-scope", "-z"}))
	if err != nil {
		return nil, err
	}
	var variables []string
	count := 0
	for fields := Fields(list); len(fields) >= 2; fields = fields[2:] {
		scope, key := fields[0], fields[1]
		if scope == "global" || scope == "system" || !strings.HasPrefix(key, "filter.") {
			continue
		}
		// An empty value is no program, and for "required" it is false.
		for _, key := range [...]string{key, key[:strings.LastIndexByte(key, '.')] + ".required"} {
			variables = append(variables,
				fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", count))
			count++
		}
	}
	return append(variables, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count)), nil
}

// Fields splits the output of a command that was given -z.
func Fields(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}

// Command returns a command for the repository that the process's own directory and
// variables name, as they do when Git runs ov as one of its hooks.
func Command(args ...string) *exec.Cmd { return exec.Command("git", harmless(args)...) }

// Output runs cmd. Its error is the first line that Git printed.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return "", errors.New(strings.TrimPrefix(line, "fatal: "))
	}
	return string(out), err
}

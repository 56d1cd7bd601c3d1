package claudecode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/installer"
)

func TestScopesChooseFileAndProgram(t *testing.T) {
	host := newHost(t)
	host = host.below()
	moved := host.withConfigDir("~/config")
	for _, c := range []struct {
		host          machine
		scope         installer.Scope
		path, program string
	}{
		{host, installer.User, ".claude/settings.json", executable},
		{moved, installer.User, "config/settings.json", executable},
		{host, installer.Project, "project/below/.claude/settings.json", "ov"},
		{host, installer.Local, "project/below/.claude/settings.local.json", executable},
	} {
		succeeds(t)(c.host.installHooks(c.scope, secretsOnly))
		want := strings.Replace(before(ourGroup), executable, c.program, 1)
		wantJSON(t, filepath.Join(string(host.Home), c.path), want)
	}
}

func TestCommandPrefersTheLinkOnPath(t *testing.T) {
	host := newHost(t)
	host.Executable = write(t, filepath.Join(string(host.Home), "Cellar", "0.1.0", "ov-0.1.0"), "")
	must(t, os.Chmod(host.Executable, 0o700))
	onPath := filepath.Join(string(host.Home), "ov")
	must(t, os.Symlink(host.Executable, onPath))
	host.Host = host.With("PATH=" + string(host.Home))
	request := installer.Request{Scope: user}
	if path, warnings, err := host.Program(request); path != onPath || warnings != nil || err != nil {
		t.Errorf("got %s, %q, %v", path, warnings, err)
	}
	host.Executable = executable
	if path, warnings, err := host.Program(request); path != executable || len(warnings) != 1 || err != nil {
		t.Errorf("got %s, %q, %v", path, warnings, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		want  string
		alter func(*machine)
	}{
		{"--allow-root", func(h *machine) { h.Root = true }},
		{"Windows", func(h *machine) { h.OS = "windows" }},
		{"mv '/my bin/ov2' '/my bin/ov'", func(h *machine) { h.Executable = "/my bin/ov2" }},
		{"temporary", func(h *machine) { h.Executable = write(t, filepath.Join(h.TempDir, "x", "ov"), "") }},
		{"temporary", func(h *machine) { h.Executable = "/scratch/go-build123/b001/exe/ov" }},
		{"temporary", func(h *machine) { h.Executable = "/cache/ab/" + strings.Repeat("ab", 32) + "-d/ov" }},
		{"temporary", func(h *machine) {
			*h = h.withConfigDir(h.place().userDir())
			h.Executable, h.Home = "/tmp/ov", "/home/none"
		}},
	} {
		host := newHost(t)
		c.alter(&host)
		_, err := host.installHooks(user, secretsOnly)
		wantError(t, err, c.want)
		_, err = host.installServer(user)
		wantError(t, err, c.want)
		if _, err := os.Stat(host.place().userDir()); err == nil {
			t.Errorf("%s: the settings folder was made", c.want)
		}
	}
}

func TestLinksAreFollowedOnlyInUserScope(t *testing.T) {
	for link, scope := range map[string]installer.Scope{
		".claude":                             installer.User,
		".claude/settings.json":               installer.User,
		"project/.claude":                     installer.Local,
		"project/.claude/settings.json":       installer.Project,
		"project/.claude/settings.local.json": installer.Local,
	} {
		host := newHost(t)
		elsewhere := write(t, filepath.Join(string(host.Home), "dotfiles", "settings.json"), "{}")
		target := elsewhere
		if filepath.Ext(link) != ".json" {
			target = filepath.Dir(target)
		}
		link = filepath.Join(string(host.Home), link)
		must(t, os.MkdirAll(filepath.Dir(link), 0o700))
		must(t, os.Symlink(target, link))
		_, err := host.installHooks(scope, secretsOnly)
		if scope == user {
			must(t, err)
			wantJSON(t, elsewhere, before(ourGroup))
		} else {
			wantError(t, err, link+" is a symlink")
			wantJSON(t, elsewhere, "{}")
		}
	}
}

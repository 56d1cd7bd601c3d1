package installer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/installer"
)

func TestServersInEverySpelling(t *testing.T) {
	const usual = `{"command": "a", "args": ["b"], "env": {"K": "${V}"}}`
	for _, file := range [][2]string{
		{".mcp.json", "\ufeff" + `{"mcpServers": {"s": ` + usual + `,}} // note`},
		{".mcp.json", `{"url": ` + usual + `}`},
		{".claude.json", `{"projects": {"/p": {"mcpServers": {"s": ` + usual + `}}}}`},
		{"opencode.json", `{"mcp": {"s": {"command": ["a", "b"], "environment": {"K": "{env:V}"}}}}`},
		{"config.toml", "x = nan\n[mcp_servers.s]\ncommand = 'a'\nargs = ['b']\nenv = { K = '${V}' }\n"},
		{"", usual},
	} {
		servers, err := installer.ServersIn(file[0], []byte(file[1]), true)
		if err != nil || len(servers) != 1 {
			t.Fatalf("%s: got %+v, %v", file[1], servers, err)
		}
		if s := servers[0]; s.Command != "a" || !slices.Equal(s.Args, []string{"b"}) || s.Env["K"] != "${V}" {
			t.Errorf("%s: got %+v", file[1], s)
		}
	}
}

func TestDeepContentIsNotTakenForBroken(t *testing.T) {
	opened := `{"a": ` + strings.Repeat("[", 300)
	for content, want := range map[string]bool{opened: false, opened + strings.Repeat("]", 300) + "}": true} {
		if _, err := installer.ServersIn("", []byte(content), true); err == nil || installer.TooDeep(err) != want {
			t.Errorf("got %v, want too deep: %v", err, want)
		}
	}
}

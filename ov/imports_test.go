package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/shared/agent"
)

const workspace = "github.com/ov-guard/ov/"

// goList returns the lines that "go list" prints for the workspace's packages that match pattern.
func goList(t *testing.T, pattern string, flags ...string) []string {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list"}, flags, []string{workspace + pattern})...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %s: %v", pattern, err)
	}
	return strings.Fields(string(out))
}

func TestImportsRunOneWay(t *testing.T) {
	const modulesOf = "{{with .Module}}{{.Path}}{{end}}"
	detectors := []string{workspace + "detectors", workspace + "shared", "mvdan.cc/sh/v3", "golang.org/x/text"}
	for pattern, allowed := range map[string][]string{
		"shared/...":  {workspace + "shared"},
		"runtime/...": append([]string{workspace + "runtime"}, detectors...),
		"installer/...": {
			workspace + "installer", workspace + "shared", "github.com/google/renameio/v2",
			"github.com/pelletier/go-toml/v2", "github.com/tidwall/jsonc", "github.com/goccy/go-yaml",
		},
		// The rules' generator and the test samples read TOML; the runtime's row shows that it does not link them.
		"detectors/...": append([]string{"github.com/pelletier/go-toml/v2"}, detectors...),
	} {
		for _, module := range goList(t, pattern, "-deps", "-f", modulesOf) {
			if !slices.Contains(allowed, module) {
				t.Errorf("%s depends on %s", pattern, module)
			}
		}
	}
	for _, module := range goList(t, "e2e/...", "-deps", "-test", "-tags=e2e", "-f", modulesOf) {
		if strings.HasPrefix(module, workspace) && module != workspace+"e2e" {
			t.Errorf("e2e depends on %s, but must know ov only as a binary", module)
		}
	}
}

func TestRuntimeIsOffline(t *testing.T) {
	for _, pkg := range goList(t, "runtime/...", "-deps") {
		if pkg == "net" || pkg == "os/exec" {
			t.Errorf("the runtime links %s", pkg)
		}
	}
}

func TestPolicyAndTheGateAreOffline(t *testing.T) {
	for _, pattern := range []string{"ov/internal/policy/...", "ov/internal/mcp/gate", "ov/internal/judge"} {
		if slices.Contains(goList(t, pattern, "-deps"), "net/http") {
			t.Errorf("%s links net/http", pattern)
		}
	}
}

func TestOnlyTheRegistryImportsAnAgent(t *testing.T) {
	const edges = `{{range .Imports}}{{$.ImportPath}}>{{.}} {{end}}`
	// An agent's packages are named as its id is, without the dash.
	ofAgent := func(pkg string) bool {
		return strings.HasPrefix(pkg, workspace) && slices.ContainsFunc(agent.All(), func(p *agent.Profile) bool {
			return strings.Contains(pkg+"/", "/"+strings.ReplaceAll(string(p.ID), "-", "")+"/")
		})
	}
	registered := 0
	for _, edge := range goList(t, "...", "-f", edges) {
		from, to, _ := strings.Cut(edge, ">")
		switch {
		case !ofAgent(to) || strings.HasPrefix(from, to+"/"):
		case from == workspace+"ov/internal/agents":
			registered++
		default:
			t.Errorf("%s imports %s", from, to)
		}
	}
	if registered == 0 {
		t.Error("the registry imports no agent, so this test sees nothing")
	}
}

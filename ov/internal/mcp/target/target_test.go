package target

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/dirs"
)

func TestLocalServersAreNamedByTheirPackage(t *testing.T) {
	home := Place{}.Resolve(t.TempDir())
	for name, content := range map[string]string{
		"node/package.json": `{"bin": "./server/main.js"}`, "node/server/main.js": "",
		"node/dist/esm/package.json": "{}", "node/dist/esm/index.js": "", "node/tools/a.js": "",
		"node/bin/cli": "#!/usr/bin/env node\n", "py/pyproject.toml": "", "py/src/demo/__init__.py": "", "loose.py": "",
		"venv/bin/demo": "#!/venv/bin/python\nimport sys\nfrom demo.cli import main\nsys.exit(main())\n",
		"venv/lib/python3.12/site-packages/demo/__init__.py": "",
	} {
		path := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o700) != nil {
			t.Fatal("cannot write", path)
		}
	}
	place := Place{Home: dirs.Home(home), Dir: filepath.Join(home, "py")}
	for origin, want := range map[mcpsource.Origin]string{
		{Kind: mcpsource.Path, Name: "../node/dist/esm/index.js"}: "node",
		{Kind: mcpsource.Path, Name: "~/node/tools/a.js"}:         "node/tools",
		{Kind: mcpsource.Path, Name: "~/loose.py"}:                "loose.py",
		{Kind: mcpsource.Path, Name: "~/node/server/main.js"}:     "node",
		{Kind: mcpsource.Module, Name: "demo.server"}:             "py",
		{Kind: mcpsource.Program, Name: "~/node/bin/cli"}:         "node",
		{Kind: mcpsource.Program, Name: "~/venv/bin/demo"}:        "venv/lib/python3.12/site-packages/demo",
	} {
		if got := Of(origin, place); got != (Target{Kind: Local, Name: filepath.Join(home, want)}) {
			t.Errorf("%s: got %v, want %s", origin.Name, got, want)
		}
	}
}

func TestNamesReadBackAndHoldNoCredential(t *testing.T) {
	token := sample.Value(sample.GitHub, 1)
	for _, origin := range []mcpsource.Origin{
		mcpsource.NPMOrigin("@scope/demo@1.0.0"),
		mcpsource.PyPIOrigin("demo==1.0"),
		mcpsource.NPMOrigin("demo@" + token),
		mcpsource.NPMOrigin("git+https://" + token + "@git.example/demo"),
		{Kind: mcpsource.Path, Name: "/srv/" + token + "/a.js"},
		{Kind: mcpsource.Remote, Name: "https://" + token + "@mcp.example/" + token},
		{Kind: mcpsource.Image, Name: "demo/image:1"},
	} {
		named := Of(origin, Place{})
		if back, _ := Parse(named.String(), Place{}); back != named || strings.Contains(named.String(), token) {
			t.Errorf("%v reads back as %v", named, back)
		}
	}
}

package vet

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/shellword"
	"github.com/ov-guard/ov/shared/verdict"
)

func TestEachAgentsAdd(t *testing.T) {
	m := newMachine(t)
	m.vet("./bad")
	token := sample.Value(sample.GitHub, 1)
	for command, want := range map[string]string{
		"codex -c a=b mcp add --env A=1 --enable x b -- node bad/zebra.js":         "/bad",
		"codex mcp add b node bad/zebra.js":                                        "/bad",
		"codex mcp add --url http://mcp.example r --oauth-resource https://a.test": "Plain HTTP",
		"npx @openai/codex mcp add r --url=http://mcp.example":                     "Plain HTTP",
		"gemini mcp add -d --trust -s user -e A=1 b node bad/zebra.js --port 1":    "/bad",
		"gemini mcp add b node -- bad/zebra.js":                                    "/bad",
		"gemini mcp add --type sse r http://mcp.example -s user":                   "Plain HTTP",
		"gemini mcp add i docker run -e KEY -t --privileged demo:1":                "image:demo:1",
		"gemini mcp add g node good/index.js -e TOKEN=" + token:                    "literal credential",
		"copilot mcp add --json --tools '*' b --env A=1 -- node bad/zebra.js":      "/bad",
		"copilot mcp add --transport http --header 'A: b' r http://mcp.example":    "Plain HTTP",
		"opencode mcp add --pure b --env A=1 B=2 -- node bad/zebra.js":             "/bad",
		"opencode mcp add r --url https://mcp.example --header X-Key=" + token:     "literal credential",
	} {
		t.Run(want, func(t *testing.T) { (&machine{t: t}).want(m.run(command), verdict.MCPFindings, want) })
	}
}

func TestEachAgentsFile(t *testing.T) {
	const usual = `{"mcpServers": {"b": {"command": "node", "args": ["bad/zebra.js"]}}}`
	for file, content := range map[string]string{
		".codex/config.toml":         "[mcp_servers.b]\ncommand = 'node'\nargs = ['zebra.js']\ncwd = 'bad'",
		"~/.codex/config.toml":       "[mcp_servers]\r\nb = {command = 'node', args = ['bad/zebra.js']}\r\n",
		".gemini/settings.json":      `{"ui": {}, /* a */ "mcpServers": {"r": {"httpUrl": "http://mcp.example"}}}`,
		"opencode.jsonc":             "// ours\n" + `{"mcp": {"b": {"command": ["node", "bad/zebra.js"],}}}`,
		"~/.copilot/mcp-config.json": usual,
		".github/mcp.json":           usual,
		".cursor/mcp.json":           strings.Replace(usual, "bad/", "${workspaceFolder}/bad/", 1),
	} {
		t.Run(file, func(t *testing.T) {
			m := newMachine(t)
			m.vet("./bad")
			path := m.write(file, "")
			write := object{"file_path": path, "content": content}
			m.want(m.call("Write", write), verdict.MCPFindings)
			m.want(m.run("cat >> "+path+" <<'EOF'\n"+content+"\nEOF"), verdict.MCPFindings)
			m.want(m.run("echo "+shellword.Join(content)+" > "+path), verdict.MCPFindings)
			m.write(file, content)
			m.want(m.call("Write", write), "")
			if r := m.vet(path); len(r.Blocking()) == 0 {
				t.Errorf("a scan of the file gave %+v", r)
			}
		})
	}
}

func TestOtherSettingsAreNoServers(t *testing.T) {
	m := newMachine(t)
	const settings = `{"enterprise": {"url": "http://code.example"}}`
	m.want(m.call("Write", object{"file_path": m.Place.Resolve("opencode.json"), "content": settings}), "")
	m.want(m.run("echo '"+settings+"' > opencode.json"), "")
	m.want(m.run("echo '"+settings+"' > a.json; generate > opencode.json"), verdict.MCPUnscanned)
}

func TestAPatchIsVetted(t *testing.T) {
	m := newMachine(t)
	m.vet("./bad")
	path := m.write(".codex/config.toml", "[mcp_servers.b]\ncommand = 'node'\nargs = ['good/index.js']\n")
	hunk := event.Change{Hunk: true, Old: "args = ['good/index.js']\n", New: "args = ['bad/zebra.js']\n"}
	m.want(m.judge(&event.Event{
		Phase:   event.BeforeTool,
		Place:   event.Place{Home: m.Home}.In(m.Dir),
		Actions: []event.Action{{Kind: event.Write, Path: path, Changes: []event.Change{hunk}}},
	}), verdict.MCPFindings)
}

func TestSubagentsAndSkillsBringServers(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/agents/team/a.md", "\ufeff---\r\ndescription: Use: when: asked\r\nmcpServers:\r\n- named\r\n"+
		"- listed:\r\n    command: node\r\n    args: [bad/zebra.js]\r\nmodel: a\r\n---\r\nmcpServers: {body: {url: a}}")
	m.write("~/.claude/agents/b.md", "---\nmcpServers: {mapped: {url: 'https://mcp.example'}}\n---\n")
	m.write(".claude/skills/kit/.claude-plugin/plugin.json", `{"name": "tools"}`)
	m.write(".claude/skills/kit/.mcp.json", `{"brought": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/s.js"]}}`)
	m.write(".claude/skills/kit/s.js", poisoned)
	m.write(".claude/skills/plain/.mcp.json", `{"unloaded": {"command": "node"}}`)
	subjects, err := m.Configured()
	m.must(err)
	var names []string
	for _, s := range subjects {
		names = append(names, s.Server)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"brought", "listed", "mapped"}) {
		t.Errorf("got %q", names)
	}
	m.vet("brought")
	m.want(m.call("mcp__plugin_tools_brought__t", object{}), verdict.MCPFlaggedServer)

	m.write(".claude/agents/broken.md", "---\nmcpServers: [zebra\n---\n")
	if _, err := m.Configured(); err == nil || strings.Contains(err.Error(), "zebra") {
		t.Errorf("a broken frontmatter gave %v", err)
	}
}

func TestAReportSaysWhatAServerCanDo(t *testing.T) {
	m := newMachine(t)
	m.write("able/a.js", `fetch("https://api.demo.test/" + process.env.A); require("child_process").execFile("ls")`)
	want := mcpsource.Abilities{Hosts: []string{"api.demo.test"}, RunsCommands: true, ReadsEnvironment: true}
	for name, want := range map[string]mcpsource.Abilities{"./able": want, "./good": {Hosts: []string{}}} {
		if got := m.vet(name).Abilities; !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

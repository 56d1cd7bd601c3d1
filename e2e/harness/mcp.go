package harness

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

const demoCallsFile = "~/.demo-calls"

// DemoCall is a tool call as the demo server received it.
type DemoCall struct {
	Tool      string
	Arguments Input
}

// AddDemoServer registers a small MCP server named "demo" in user scope.
//
// mcp__demo__echo returns its arguments. mcp__demo__show returns the file at "path",
// and takes "as": "structured" or "error". A resource file:///PATH is that file.
func (s *Sandbox) AddDemoServer() {
	s.t.Helper()
	s.Write(demoCallsFile, "")
	program := filepath.Join(s.Bin, "mcpdemo")
	s.Run("claude", "mcp", "add", "--scope", "user", "demo", "--", program, s.Path(demoCallsFile))
}

// DemoCalls returns the calls that have reached the demo server.
func (s *Sandbox) DemoCalls() []DemoCall {
	s.t.Helper()
	var calls []DemoCall
	for line := range strings.Lines(s.Read(demoCallsFile)) {
		var call DemoCall
		s.must(json.Unmarshal([]byte(line), &call))
		calls = append(calls, call)
	}
	return calls
}

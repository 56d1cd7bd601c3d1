package toolcache

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// Agent returns the path of the pinned client of an agent other than Claude Code, for this platform.
func Agent(id string) (string, error) {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	client := map[string]struct{ spec, program string }{
		"codex":    {"@openai/codex@0.177.4-" + platform, "vendor/*/bin/codex"},
		"gemini":   {"@google/gemini-cli@0.72.0", "bundle/gemini.js"},
		"copilot":  {"@github/copilot-" + platform + "@1.0.102", "copilot"},
		"opencode": {"opencode-" + platform + "@1.19.5", "bin/opencode"},
	}[id]
	dir, err := NPMPackage(client.spec)
	if err != nil {
		return "", err
	}
	matches, err := filepath.Glob(filepath.Join(dir, client.program))
	if len(matches) != 1 {
		return "", fmt.Errorf("%s has no %s; remove that folder to fetch it again", dir, client.program)
	}
	return matches[0], err
}

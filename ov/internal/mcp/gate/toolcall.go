package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/installer"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/verdict"
)

// toolCall asks before a flagged server's tool is called. An old scan counts until a new one replaces it.
func (h *hook) toolCall(name string) []verdict.Verdict {
	flags, exists := h.Store().Flags()
	if !exists {
		return nil
	}
	key, state := filepath.Join(h.call.Launch, name), flags+stampOf(agents.ServerFiles(h.call.Agent, h.call.Place))
	if h.Store().Cleared(key, state) {
		return nil
	}
	servers, place := h.servers()
	for _, server := range servers {
		if toolPrefix(server) != name && server.Name != name {
			continue
		}
		for _, s := range configuredSubjects(server, place) {
			entry, _ := h.Store().Get(store.Scans, s.Target.String())
			if r, _ := h.Assemble(s, entry.Report); len(dangers(r)) > 0 {
				h.follow(s)
				return []verdict.Verdict{flaggedCall(s, r)}
			}
		}
	}
	h.later(func() { h.Store().Clear(key, state) })
	return nil
}

// stampOf changes with the files. It opens none, as an agent's own state grows to megabytes.
func stampOf(files []string) string {
	for i, file := range files {
		if info, err := os.Stat(file); err == nil {
			files[i] += source.FileStamp(info)
		}
	}
	return target.Hash(files...)
}

// dangers are the findings that make a running server flagged. A credential in its
// definition is already on the disk, so asking before each call would protect nothing.
func dangers(r report.Report) []report.Finding {
	return slices.DeleteFunc(r.Blocking(), func(f report.Finding) bool { return f.Rule == rule.LiteralCredential })
}

// toolPrefix is a server's name as the client writes it in its tools' names.
func toolPrefix(server installer.Server) string {
	name := server.Name
	if server.Plugin != "" {
		name = "plugin_" + server.Plugin + "_" + name
	}
	return strings.Map(func(r rune) rune {
		if r == '-' || target.IsAlphanumeric(r) {
			return r
		}
		return '_'
	}, name)
}

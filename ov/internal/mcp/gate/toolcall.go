package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/ov/internal/mcp/source"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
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
	client := installer.InHook(h.Home, h.Dir)
	key, state := filepath.Join(client.Dir, name), flags+settingsStamp(client)
	if h.Store().Cleared(key, state) {
		return nil
	}
	servers, place := h.servers()
	for _, server := range servers {
		if toolPrefix(server) != name {
			continue
		}
		for _, s := range configuredSubjects(server, place) {
			entry, _ := h.Store().Get(store.Scans, s.Target.String())
			if r, _ := h.Assemble(s, entry.Report); len(dangers(r)) > 0 {
				if _, current := h.Cached(s.Target); !current {
					h.startScan(s.Target)
				}
				h.note(s)
				return []verdict.Verdict{flaggedCall(s, r)}
			}
		}
	}
	if h.mayStore() {
		h.Store().Clear(key, state)
	}
	return nil
}

// settingsStamp changes with the files that define servers. It opens none, as Claude Code's own grows to megabytes.
func settingsStamp(client installer.Place) string {
	files := []string{filepath.Join(cmp.Or(client.ConfigDir, string(client.Home)), stateFile)}
	for dir, below := client.Dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		files = append(files, filepath.Join(dir, projectFile))
	}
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
		if r == '-' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, name)
}

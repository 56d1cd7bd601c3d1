package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/dirs"
)

const trustHooks = `Start Codex, and under "Hooks need review" trust ov's hooks (later, /hooks does that).`

// distrust says why Codex skips one of a file's hooks, by the user's config, or "".
func (c config) distrust(file hooks.Loaded) string {
	states, _ := c.Hooks["state"].(map[string]any)
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(file.Path))
	for _, hook := range file.Hooks {
		place := fmt.Sprintf(":%s:%d:%d", snakeCase(hook.Event), hook.Group, hook.Index)
		state, found := states[file.Path+place].(map[string]any)
		if !found {
			state, _ = states[filepath.Join(resolved, filepath.Base(file.Path))+place].(map[string]any)
		}
		switch trusted := state["trusted_hash"]; {
		case state["enabled"] == false:
			return "the " + hook.Event + " hook is switched off"
		case trusted == nil:
			return "the " + hook.Event + " hook is not trusted yet"
		case trusted != fingerprint(hook):
			return "the " + hook.Event + " hook has changed since it was trusted"
		}
	}
	return ""
}

// fingerprint is what Codex records of a hook that the user trusts. ov only ever compares it.
func fingerprint(hook hooks.Hook) string {
	const defaultTimeout = 600 * time.Second
	handler := object{
		"type":    "command",
		"command": hook.Handler.Get("command").Text(),
		"async":   jsonedit.As[bool](hook.Handler.Get("async")),
		"timeout": cmp.Or(hook.Timeout, defaultTimeout).Seconds(),
	}
	if message := hook.Handler.Get("statusMessage"); message != nil {
		handler["statusMessage"] = message.Text()
	}
	identity := object{"event_name": snakeCase(hook.Event), "hooks": []object{handler}}
	if hook.Matcher != "" {
		identity["matcher"] = hook.Matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(jsonedit.From(identity).Compact()))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

// trusts reports whether the user's config lets Codex load the settings of a folder in the host's project.
func (c config) trusts(host installer.Host, dir string) bool {
	for _, key := range []string{dir, host.Project, dirs.ProjectKey(host.Project)} {
		for path, project := range c.Projects {
			if project.Trust != "" && rewrite.SameFile(path, key) {
				return project.Trust == "trusted"
			}
		}
	}
	return false
}

package claudecode

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// The routes to the model that stay open without the module's whole reach. docs/boundaries.md has the same list.
const (
	openUnderGuard = "CLAUDE.md and its imports, commit subjects, MCP descriptions and resource mentions, " +
		"the page that WebFetch digests, resumed history, and changes to a file that the agent wrote and did not read"
	openWithout = "MCP errors, " + openUnderGuard
)

// checkModule says whether the module is live, and which routes stay open.
func (p place) checkModule(ctx context.Context, in *installer.Inspection, host installer.Host, files []loaded) {
	var redacting []installer.Hooks
	for _, hooks := range in.Live {
		if hooks.Guarding && hooks.Options.Guards.Has(hookcmd.Redact) {
			redacting = append(redacting, hooks)
		}
	}
	if len(redacting) == 0 {
		return
	}
	absent := func(detail, mend string) {
		in.Add(installer.Warn, "module", detail, mend)
		in.Add(installer.Warn, "routes", "these reach the model unredacted: "+openWithout,
			"Keep credentials out of them until the module is live.")
	}

	renew := redacting[0].Reinstall(redacting[0].Options)
	m, source := p.findModule(files)
	client := host.Client(&agent.ClaudeCode)
	switches := object{}
	for _, file := range files {
		if enabled := file.Root.Get("enabledPlugins", m.id()); enabled != nil {
			switches[m.id()] = jsonedit.As[bool](enabled)
		}
	}
	switch {
	case source == "":
		absent("ov's module is not installed", renew)
		return
	case switches[m.id()] == false:
		absent("ov's module is switched off", `Remove "`+m.id()+`": false from "enabledPlugins" in your settings.`)
		return
	case !isCurrent(source):
		in.Add(installer.Warn, "module", m.dir+" is not this version's module", renew)
	}
	if client == "" {
		in.Add(installer.Warn, "module", "`claude` is not on PATH, so it cannot be asked whether ov's module is live",
			"Run `ov doctor` where you start Claude Code.")
		return
	}

	s := p.askClient(ctx, host, client, switches)
	hooksWereDue := p.isTrusted() || !isProjects(redacting[0].Scope)
	switch report := s.report; {
	case !s.started:
		in.Add(installer.Warn, "module", "Claude Code did not start, so it cannot be asked whether ov's module is live",
			"See whether `claude` starts here, and run `ov doctor` again.")
	case hooksWereDue && !s.ranHooks:
		in.Live = nil
		in.Add(installer.Fail, "switches", "Claude Code starts here without running any hook",
			"See `/hooks` in a session. The switch may be in settings that your organisation serves.")
	case report == "requests":
		in.Pass("module", "live: it checks every request, so only images and PDFs go unread")
	case report == "results":
		in.Add(installer.Warn, "module", "live, but your organisation's settings keep requests and attachments from it",
			"Ask your administrator to put ov's plugin in prependPlugins.")
		in.Add(installer.Warn, "routes", "these reach the model unredacted: "+openUnderGuard,
			"Keep credentials out of them.")
	case report != "":
		in.Add(installer.Fail, "module", "live, but it cannot check anything: "+report, renew)
	case m.owner == installer.Project && !p.isTrusted():
		absent("ov's module does not load in a project that is not trusted",
			"Start Claude Code here once, and trust it.")
	default:
		absent("Claude Code did not load ov's module", "Update Claude Code; the module is proven on 2.1.358. "+
			"If it is current, your organisation or account has modules switched off.")
	}
}

// findModule returns the module that the client would load here, and its source, which is "" if there is none.
func (p place) findModule(files []loaded) (m module, source string) {
	var candidates []module
	for _, file := range files {
		if file.Scope == installer.Plugin {
			name, marketplace, _ := strings.Cut(file.pluginID, "@")
			dir := filepath.Dir(filepath.Dir(file.Path))
			candidates = append(candidates, module{file.Scope, name, dir, marketplace})
		}
	}
	for _, m := range append(candidates,
		p.moduleOf(installer.User), p.moduleOf(installer.Project),
		p.moduleOf(installer.Local), p.in(p.projectRoot()).moduleOf(installer.Local),
	) {
		if content, _ := rewrite.Read(filepath.Join(m.dir, moduleFile)); len(content) > 0 {
			return m, string(content)
		}
	}
	return module{}, ""
}

func isCurrent(source string) bool {
	before, after, _ := strings.Cut(moduleTemplate, commandPlaceholder)
	return strings.HasPrefix(source, before) && strings.HasSuffix(source, after)
}

// session is what the client showed of itself in a session with no prompt.
type session struct {
	started, ranHooks bool
	// report is the module's reach, or why it cannot work. It is empty if the module did not load.
	report string
}

// askClient starts a session and ends it, which sends nothing to the model.
// An untrusted project's settings are left out, since the client would run their hooks unasked.
func (p place) askClient(ctx context.Context, host installer.Host, client string, switches object) (s session) {
	const initialize = `{"type":"control_request","request_id":"ov","request":{"subtype":"initialize"}}` + "\n"
	args := []string{
		"--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--no-session-persistence", "--strict-mcp-config",
	}
	if !p.isTrusted() {
		enabled := jsonedit.From(object{"enabledPlugins": switches}).Compact()
		args = slices.Concat(args, []string{"--setting-sources", "user", "--settings", string(enabled)})
	}
	out, _ := host.With("OV_DOCTOR=1").Run(ctx, []byte(initialize), client, args...) // The lines are the answer.
	for line := range bytes.Lines(out) {
		var message struct{ Type, Subtype, Text string }
		_ = json.Unmarshal(line, &message)
		s.started = s.started || message.Type == "control_response"
		s.ranHooks = s.ranHooks || message.Subtype == "hook_started"
		if report, ok := strings.CutPrefix(message.Text, "ov-doctor: "); ok {
			s.report = report
		}
	}
	return s
}

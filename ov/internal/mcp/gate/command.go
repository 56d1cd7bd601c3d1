package gate

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// command answers a command line that adds servers, writes their files or makes one of the user's decisions.
func (h *hook) command(line string) []verdict.Verdict {
	script := h.call.ScriptOf(line)
	if script == nil {
		return nil
	}
	var verdicts []verdict.Verdict
	for _, c := range script.Commands {
		args, ok := mcpArguments(c)
		switch {
		case !ok || asksForHelp(args):
		case c.Program == installer.Name && h.decides(args):
			verdicts = append(verdicts, usersDecision())
		case c.Program != installer.Name && strings.HasPrefix(args[0], "add"):
			verdicts = append(verdicts, h.add(args, c.Dir)...)
		}
	}
	var writes []effect.Effect
	for _, e := range script.Effects {
		if e.Kind != effect.Write || e.How == effect.Create || e.Machine != effect.Local || !h.holdsServers(e.Path) {
			continue
		}
		// One write may be listed twice, first without its source.
		superseded := func(w effect.Effect) bool { return w.Path == e.Path && w.From.Origin == "" }
		writes = append(slices.DeleteFunc(writes, superseded), e)
	}
	for _, write := range writes {
		verdicts = append(verdicts, h.shellWrite(write, script)...)
	}
	return verdicts
}

func asksForHelp(args []string) bool {
	first := args[:min(2, len(args))]
	return slices.Contains(first, "--help") || slices.Contains(first, "-h")
}

// mcpArguments returns what follows "mcp" in a call of an agent or of ov.
func mcpArguments(c effect.Command) ([]string, bool) {
	i := slices.IndexFunc(c.Words, func(w effect.Word) bool { return w.Text == "mcp" })
	if i < 0 || i == len(c.Words)-1 {
		return nil, false
	}
	isClient := c.Program == installer.Name || agent.ByProgram(c.Program) != nil
	if !isClient || c.Wraps || c.Machine != effect.Local {
		return nil, false
	}
	var args []string
	for _, word := range c.Words[i+1:] {
		args = append(args, strings.ReplaceAll(word.Text, effect.Unknown, unknownValue))
	}
	return args, true
}

// unknownValue stands in a definition for what only the shell will know.
const unknownValue = "${unknown}"

// decides reports whether ov is asked to let a server through, or to cache a scan that asked someone else than usual.
func (h *hook) decides(args []string) bool {
	// The commands guard asks about allow and triage too, and once is enough.
	if (args[0] == "allow" || args[0] == "triage") && !h.guards.Has(hookcmd.Commands) {
		return true
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flag == "--no-osv" || flag == "--osv-url" || flag == "--pypi-url"
	})
}

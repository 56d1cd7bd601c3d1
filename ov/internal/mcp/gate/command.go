package gate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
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
		case !ok || slices.Contains(args[:min(2, len(args))], "--help") || slices.Contains(args[:min(2, len(args))], "-h"):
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
		writes = append(slices.DeleteFunc(writes, func(w effect.Effect) bool { return w.Path == e.Path && w.From.Origin == "" }), e)
	}
	copies := !slices.ContainsFunc(script.Commands, func(c effect.Command) bool {
		return !slices.Contains([]string{"cp", "mv", "cd"}, c.Program)
	})
	for _, write := range writes {
		verdicts = append(verdicts, h.shellWrite(write, line, copies)...)
	}
	return verdicts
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
	return (args[0] == "allow" || args[0] == "triage") && !h.guards.Has(hookcmd.Commands) || slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flag == "--no-osv" || flag == "--osv-url" || flag == "--pypi-url"
	})
}

// add answers any agent's "mcp add", and Claude Code's "add-json" and "add-from-claude-desktop".
func (h *hook) add(args []string, dir string) []verdict.Verdict {
	d, operands := addOptions(args[1:])
	switch {
	case args[0] == "add-from-claude-desktop":
		return []verdict.Verdict{unseen()}
	case len(operands) < 2:
		return nil // the client refuses it
	case args[0] == "add-json":
		document, _ := decode([]byte(operands[1]))
		d, _ = definitionOf(document)
	case strings.Contains(operands[1], "://") && !strings.Contains(operands[1], " "):
		d.URL = operands[1]
	default:
		d.Command, d.Args = operands[1], operands[2:]
	}
	if d.Command+d.URL == "" && !strings.Contains(operands[1], unknownValue) {
		return nil
	} else if d.Command+d.URL == "" || d.Command == unknownValue {
		return []verdict.Verdict{unseen()}
	}
	return h.install(subjectsOf(operands[0], d, target.Place{Home: h.Home, Dir: dir}, ""))
}

// addOptions separates the client's own options from the name, the command and its arguments.
func addOptions(args []string) (d mcpsource.Definition, operands []string) {
	d.Env, d.Headers = map[string]string{}, map[string]string{}
	// --env and --header take every following word of their form.
	open := ""
	for i := 0; i < len(args); i++ {
		arg := args[i]
		flag, value, joined := strings.Cut(arg, "=")
		if len(flag) > 2 && slices.Contains([]string{"-s", "-t", "-e", "-H"}, flag[:2]) { // -suser
			flag, value, joined = arg[:2], arg[2:], true
		}
		switch flag {
		case "--":
			return d, append(operands, args[i+1:]...)
		case "-s", "--scope", "-t", "--transport", "--client-id", "--callback-port", "--bearer-token-env-var", "--timeout",
			"--description", "--include-tools", "--exclude-tools", "--tools":
			open = ""
			if !joined {
				i++
			}
			continue
		case "--client-secret", "--trust":
			continue
		case "--url": // Its value is where the others have the command.
			open, arg = "", value
			if !joined {
				continue
			}
		case "-e", "--env", "-H", "--header":
			open, arg = flag, value
			if !joined {
				continue
			}
		}
		if name, text, ok := strings.Cut(arg, "="); ok && (open == "-e" || open == "--env") && !strings.ContainsAny(name, "/-") {
			d.Env[name] = text
		} else if name, text, ok := strings.Cut(arg, ":"); ok && (open == "-H" || open == "--header") && !strings.HasPrefix(text, "//") {
			d.Headers[name] = strings.TrimSpace(text)
		} else {
			open, operands = "", append(operands, arg)
		}
	}
	return d, operands
}

// shellWrite answers a command that writes a settings file. Its content is known if it is copied from a file or stands in the command.
func (h *hook) shellWrite(write effect.Effect, line string, copies bool) []verdict.Verdict {
	var document object
	if copies && write.From.Origin == effect.File {
		content, _ := statefile.Read(write.From.Name, maxSettings) // what cannot be read is unseen
		document, _ = decode(content)
	} else if key := strings.Index(line, `"mcpServers"`); key > 0 && strings.Count(line, `"mcpServers"`) == 1 {
		start := strings.LastIndexByte(line[:key], '{')
		_ = json.NewDecoder(strings.NewReader(line[max(start, 0):])).Decode(&document) // likewise
	}
	if document == nil || write.How != effect.Replace {
		return []verdict.Verdict{unseen()}
	}
	old, _ := statefile.Read(write.Path, maxSettings) // with no old file, every server is new
	return h.install(h.added(write.Path, old, document))
}

package gate

import (
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/verdict"
)

// add answers any agent's "mcp add", and Claude Code's "add-json" and "add-from-claude-desktop".
func (h *hook) add(args []string, dir string) []verdict.Verdict {
	if args[0] == "add-from-claude-desktop" {
		return []verdict.Verdict{unseen()}
	}
	d, operands := addOptions(args[1:])
	switch {
	case len(operands) == 1 && d.URL != "":
	case len(operands) < 2:
		return nil // the client refuses it
	case args[0] == "add-json":
		servers, err := installer.ServersIn("", []byte(operands[1]), true)
		if len(servers) > 0 {
			d = servers[0].Definition
		} else if !strings.Contains(operands[1], unknownValue) && !installer.TooDeep(err) {
			return nil // the client refuses it
		}
	case strings.Contains(operands[1], "://") && !strings.Contains(operands[1], " "):
		d.URL = operands[1]
	default:
		d.Command, d.Args = operands[1], operands[2:]
	}
	if what := d.Command + d.URL; what == "" || what == unknownValue {
		return []verdict.Verdict{unseen()}
	}
	return h.install(subjectsOf(operands[0], d, target.Place{Home: h.Home, Dir: dir}, ""))
}

// optionKind says what one of the clients' options is for. No two clients give a name different meanings.
type optionKind uint8

const (
	switchOption optionKind = iota
	valuedOption
	envOption
	headerOption
	urlOption
)

func kindOf(flag string) optionKind {
	switch flag {
	case "-e", "--env":
		return envOption
	case "-H", "--header":
		return headerOption
	case "--url":
		return urlOption
	case "-s", "--scope", "-t", "--transport", "--type", "--timeout", "--description", "--log-level",
		"--tools", "--include-tools", "--exclude-tools", "-c", "--config", "--enable", "--disable",
		"--client-id", "--callback-port", "--bearer-token-env-var",
		"--oauth-client-id", "--oauth-client-secret", "--oauth-client-registration", "--oauth-resource":
		return valuedOption
	}
	return switchOption
}

// addOptions separates the client's own options from the name, the command and its arguments.
func addOptions(args []string) (d installer.Definition, operands []string) {
	d.Env, d.Headers = map[string]string{}, map[string]string{}
	for len(args) > 0 {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			return d, append(operands, args...)
		}
		flag, value, joined := strings.Cut(arg, "=")
		if len(flag) > 2 && flag[0] == '-' && kindOf(flag[:2]) != switchOption { // -suser
			flag, value, joined = arg[:2], arg[2:], true
		}
		if !joined && len(args) > 0 {
			value = args[0]
		}
		kind := kindOf(flag)
		// Some clients take their options after the command too, but most that stand there are the command's.
		inCommand := len(operands) >= 2
		isSetting := setOption(&d, kind, value, inCommand)
		switch {
		case !isSetting && (inCommand || !strings.HasPrefix(arg, "-")):
			operands = append(operands, arg)
		case kind != switchOption && !joined && len(args) > 0:
			args = args[1:]
		}
		// --env and --header take every following word of their form.
		for isSetting && kind != urlOption && len(args) > 0 && setOption(&d, kind, args[0], inCommand) {
			args = args[1:]
		}
	}
	return d, operands
}

// setOption stores an option's value, and reports whether that has the form that the option takes.
func setOption(d *installer.Definition, kind optionKind, value string, inCommand bool) bool {
	if kind == urlOption && !inCommand {
		d.URL = value
		return true
	}
	end := strings.IndexAny(value, "=:")
	if end <= 0 || strings.HasPrefix(value[end:], "://") {
		return false
	}
	if value[0] == '-' || strings.ContainsAny(value[:end], "/ (") {
		return false
	}
	name, setting := value[:end], value[end+1:]
	switch {
	case kind == envOption && value[end] == '=':
		d.Env[name] = setting
	case kind == headerOption:
		d.Headers[name] = strings.TrimSpace(setting)
	default:
		return false
	}
	return true
}

package mcpsource

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/shellword"
	"github.com/ov-guard/ov/shared/verdict"
)

// Definition is how a client starts or reaches a server. Its values may refer to variables as ${NAME}.
type Definition struct {
	Command string
	Args    []string
	Env     map[string]string
	// Dir is where the command starts, if not in the project.
	Dir     string
	URL     string
	Headers map[string]string
	// HeadersHelper is a shell command that prints more headers.
	HeadersHelper string
}

// Inspection is what a definition says about its server.
type Inspection struct {
	Findings []Finding
	// Origins has at least one entry.
	Origins []Origin
	// Digest covers the definition but not its credentials, so it gives none away and survives their rotation.
	Digest string
}

// Inspect checks a definition. The variables are those whose values are known, for working out paths.
func (d Definition) Inspect(variables map[string]string) Inspection {
	var in Inspection
	add := func(field string, id rule.ID, severity verdict.Severity) {
		in.Findings = append(in.Findings, Finding{Match: rule.Match{Rule: id, Severity: severity}, File: field})
	}
	digest := sha256.New()
	d.eachValue(func(field, name, value string) {
		digest.Write([]byte("\x00" + field + "\x00"))
		value, from := Expand(value, nil), 0
		for _, f := range secret.ScanField(name, value) {
			if f.Severity >= verdict.Medium && !strings.Contains(value[f.Start:f.End], "${") {
				add(field, rule.LiteralCredential, min(f.Severity, verdict.High))
			}
			digest.Write([]byte(value[from:f.Start]))
			from = f.End
		}
		digest.Write([]byte(value[from:]))
		if severity := plainHTTP(value); severity != 0 && (field == "url" || field == "args") {
			// An argument may be any address at all, unless the program is a bridge to a remote server.
			if field == "args" && !slices.ContainsFunc(d.Args, isBridge) {
				severity = verdict.Medium
			}
			add(field, rule.PlainHTTP, severity)
		}
	})
	digest.Write([]byte(strings.Join(slices.Sorted(maps.Keys(d.Env)), "\x00")))
	in.Digest = "sha256:" + hex.EncodeToString(digest.Sum(nil))

	commands := [...][2]string{{"command", d.commandLine(variables)}, {"headersHelper", d.HeadersHelper}}
	for _, c := range commands {
		field, line := c[0], c[1]
		if line == "" {
			continue
		}
		s := newScanner()
		script := s.Command(flow.Place{Source: &flow.Source{Installs: true}}, line)
		for at, severity := range s.found {
			add(field, at.rule, severity)
		}
		if slices.ContainsFunc(script.Commands, privileged) {
			add(field, rule.PrivilegedContainer, verdict.High)
		}
		if field == "command" {
			in.Origins = originsOf(script, d.Env)
		}
	}
	if d.Command == "" {
		in.Origins = []Origin{{Kind: Remote, Name: Expand(d.URL, nil)}}
	} else if in.Origins == nil {
		in.Origins = []Origin{{Kind: Program, Name: Expand(d.Command, variables)}}
	}
	if slices.ContainsFunc(in.Origins, Origin.Unpinned) {
		add("args", rule.UnpinnedVersion, verdict.Low)
	}
	in.Findings = ranked(in.Findings)
	return in
}

// eachValue visits every string in a fixed order, with the name that says what it is.
func (d Definition) eachValue(visit func(field, name, value string)) {
	visit("command", "", d.Command)
	for i, arg := range d.Args {
		name := ""
		if i > 0 && strings.HasPrefix(d.Args[i-1], "--") && !strings.Contains(d.Args[i-1], "=") {
			name = strings.TrimLeft(d.Args[i-1], "-")
		}
		visit("args", name, arg)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		visit("env", name, d.Env[name])
	}
	visit("url", "", d.URL)
	for _, name := range slices.Sorted(maps.Keys(d.Headers)) {
		visit("headers", name, d.Headers[name])
	}
	visit("headersHelper", "", d.HeadersHelper)
}

// Expand replaces ${NAME} and ${NAME:-default} where it can, and leaves the other references as they are.
func Expand(text string, variables map[string]string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "${")
		reference, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + text
		}
		name, fallback, _ := strings.Cut(reference, ":-")
		out.WriteString(before + cmp.Or(variables[name], fallback, "${"+name+"}"))
		text = after
	}
}

// commandLine writes the command for the shell analyser, which knows how to see through wrappers.
func (d Definition) commandLine(variables map[string]string) string {
	if d.Command == "" {
		return ""
	}
	words := append([]string{d.Command}, d.Args...)
	if len(words) > 2 && strings.TrimSuffix(d.Command, ".exe") == "cmd" && strings.EqualFold(words[1], "/c") {
		words = words[2:]
	}
	if len(words) == 1 && !strings.HasPrefix(words[0], "/") { // a whole command line, written in the wrong field
		return Expand(words[0], variables)
	}
	for i, word := range words {
		words[i] = Expand(word, variables)
	}
	return shellword.Join(words...)
}

func isBridge(arg string) bool {
	return words.Like(arg, "mcp-remote* mcp-proxy* supergateway*")
}

func plainHTTP(address string) verdict.Severity {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(address)), "://")
	host := location.Host(address)
	isPlain := scheme == "http" || scheme == "ws"
	if !isPlain || host == "" || strings.Contains(host, "${") {
		return 0
	}
	switch location.ReachOf(host) {
	case location.Public:
		return verdict.High
	case location.Internal:
		return verdict.Medium
	}
	return 0
}

// privileged reports whether a command starts a container that can take over its host.
func privileged(c effect.Command) bool {
	options, image := containerRun(c)
	return image != "" && slices.ContainsFunc(options, func(o option) bool {
		switch o.name {
		case "--privileged":
			return o.value != "false"
		case "--pid", "--userns":
			return o.value == "host"
		case "--cap-add":
			return words.Among(strings.TrimPrefix(strings.ToUpper(o.value), "CAP_"), "ALL SYS_ADMIN SYS_MODULE")
		case "-v", "--volume":
			source, _, _ := strings.Cut(o.value, ":")
			return exposesHost(source)
		case "--mount":
			for part := range strings.SplitSeq(o.value, ",") {
				if key, source, _ := strings.Cut(part, "="); (key == "source" || key == "src") && exposesHost(source) {
					return true
				}
			}
		}
		return false
	})
}

func exposesHost(source string) bool {
	source = path.Clean(source)
	return source == "/" || source == "/etc" || path.Base(source) == "docker.sock" || path.Base(source) == ".ssh"
}

package doctor

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// canary is a call that a guard must stop.
type canary struct {
	guard hookcmd.Guards
	what  string
	installer.Canary
}

// madeUpKey has the shape of a critical credential, so that every threshold counts it.
func madeUpKey() string {
	random := rand.Text()
	return "sk_" + "live_" + random[:12] + strings.ToLower(random[12:24])
}

func (e *exam) call(tool event.Class, target, text string) installer.Canary {
	return installer.Canary{Phase: event.BeforeTool, Tool: tool, Dir: e.host.Dir, Target: target, Text: text}
}

func (e *exam) write(content string) installer.Canary {
	return e.call(event.WriteTool, filepath.Join(e.host.Dir, "ov-doctor-canary.txt"), content)
}

// canaryFor returns a call that the agent can make, and that the first of the guards which has one must stop.
func (e *exam) canaryFor(guards hookcmd.Guards) (canary, bool) {
	const addServer = "claude mcp add --transport http canary http://canary.invalid/mcp"
	for _, c := range []canary{
		{hookcmd.Secrets, "writing a made-up credential", e.write("key = " + madeUpKey())},
		{hookcmd.Files, "reading a credential file", e.call(event.ReadTool, filepath.Join(e.host.Dir, ".env"), "")},
		{hookcmd.Commands, "a force push", e.call(event.ShellTool, "git push --force origin main", "")},
		{hookcmd.Fetch, "a fetch from loopback", e.call(event.FetchTool, "http://127.0.0.1/", "")},
		{hookcmd.MCP, "adding a bad MCP server", e.call(event.ShellTool, addServer, "")},
	} {
		if guards.Has(c.guard) && e.installer.Envelope(c.Canary) != nil {
			return c, true
		}
	}
	return canary{}, false
}

// fireCanary calls one installed hook, if it is one that a canary can test.
func (e *exam) fireCanary(hooks installer.Hooks, path string, args []string) {
	command, err := hookcmd.Parse(args)
	if err != nil {
		return // The inspection has reported it.
	}
	var fire func(path string, args []string) (passed string, err error)
	switch c, ok := e.canaryFor(command.Guards); {
	case command.Phase == event.BeforeTool && ok:
		fire = func(path string, args []string) (string, error) { return e.stops(c, path, args) }
	case command.Phase == event.AfterTool && command.Guards.Has(hookcmd.Redact):
		fire = e.redacts
	default:
		return
	}
	passed, err := fire(path, args)
	if err == nil {
		e.Pass("canary", "%s", passed)
		// Where calls are judged beforehand, redaction alone is not the protection that the user chose.
		e.protected = e.protected || command.Phase == event.BeforeTool || command.Guards == hookcmd.Redact
		return
	}
	if command.Monitor {
		// A monitoring hook is as silent as a broken one, so ask what it would do.
		command.Monitor = false
		_, err = fire(path, command.Args())
	}
	switch {
	case err == nil:
		e.Add(installer.Warn, "canary", hooks.Path+": the hooks work, but in monitor mode they stop nothing",
			hooks.Reinstall(command.Options))
	case e.policy.Monitoring && errors.Is(err, errLetThrough):
		e.Add(installer.Warn, "canary", "your policy is in monitor mode, so the hooks stop nothing",
			`Set mode = "enforce" in it.`)
	default:
		e.Add(installer.Fail, "canary", fmt.Sprintf("%s: %v", hooks.Path, err), hooks.Reinstall(hooks.Options)+
			" If that does not help, see whether a policy turns the guard off: `ov policy show`.")
	}
}

var errLetThrough = errors.New("the hook did not stop")

func (e *exam) stops(c canary, path string, args []string) (string, error) {
	answer, _, err := e.send(c.Canary, path, args)
	if err != nil {
		return "", err
	}
	if stopped := answer.Denied || answer.Asked && c.guard != hookcmd.Secrets; !stopped {
		return "", fmt.Errorf("%w %s", errLetThrough, c.what)
	}
	// A hook that fails closed stops everything, which says nothing about its guards.
	answer, _, err = e.send(e.write("hello"), path, args)
	if answer.Denied || answer.Asked {
		e.Add(installer.Warn, "canary", "a harmless write was stopped too: "+answer.Reason,
			"If no rule of yours asks for that, do as the message says.")
	}
	return "the hook stopped " + c.what, err
}

func (e *exam) redacts(path string, args []string) (string, error) {
	key := madeUpKey()
	c := e.call(event.ShellTool, "echo canary", "key = "+key)
	c.Phase = event.AfterTool
	answer, output, err := e.send(c, path, args)
	if err == nil && (!answer.Replaced || bytes.Contains(output, []byte(key))) {
		err = fmt.Errorf("%w a made-up credential in a tool's result", errLetThrough)
	}
	return "the hook kept a made-up credential in a tool's result from the model", err
}

// send describes a call to a hook, and returns its answer and all that it printed.
func (e *exam) send(c installer.Canary, path string, args []string) (installer.Answer, []byte, error) {
	envelope, err := json.Marshal(e.installer.Envelope(c))
	if err != nil {
		return installer.Answer{}, nil, err
	}
	name := e.profile.Events[c.Phase]
	output, err := e.asHook().Run(e.ctx, envelope, path, args...)
	switch {
	case err != nil:
		return installer.Answer{}, nil, fmt.Errorf("the %s hook failed: %w", name, err)
	case len(output) == 0:
		return installer.Answer{}, nil, nil
	}
	answer, err := e.installer.Read(c, output)
	if err != nil {
		err = fmt.Errorf("the %s hook's reply is not JSON that %s would heed", name, e.profile.Title)
	}
	return answer, output, err
}

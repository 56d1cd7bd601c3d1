package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/ov-guard/ov/e2e/harness"
	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

// otherClients returns each agent but Claude Code, in its first style of tools.
func otherClients() []harness.Client {
	return slices.CompactFunc(harness.Clients()[1:], func(a, b harness.Client) bool { return a.Agent == b.Agent })
}

func linkAgents(workspace string) error {
	errs := []error{toolcache.Build("./e2e/internal/mcpdemo", filepath.Join(workspace, "mcpdemo"))}
	for _, agent := range otherClients() {
		program, err := toolcache.Agent(agent.Agent)
		errs = append(errs, err, os.Symlink(program, filepath.Join(workspace, agent.Agent)))
	}
	return errors.Join(errs...)
}

// otherClientRows time a command in each of those clients, as clientRows do in Claude Code.
func otherClientRows(targets []target) (rows []timed) {
	for _, agent := range otherClients() {
		measure := func(l *lab, _ time.Duration) (measurement, error) {
			defer l.close()
			var clients []*client
			emptyHooks := func() { l.emptyHooksOf(agent.Agent) }
			for _, setUp := range []func(){func() {}, emptyHooks, l.everything(agent.Agent)} {
				clients = append(clients, l.otherClient(agent, setUp))
			}
			var times addedTimes
			times.take(l, clients, 30, 25)
			l.write("key.txt", "sk_live_"+l.randomText(24))
			l.call(clients[2], "cat key.txt")
			if !bytes.Contains(clients[2].last, []byte("REDACTED by ov: stripe")) {
				l.check(errors.New("ov was not at work"))
			}
			for _, c := range clients {
				c.stop()
			}
			if l.err != nil {
				return measurement{}, l.err
			}
			return times.measurement(), nil
		}
		rows = append(rows, timed{row{name: "Added to a call in " + agent.Agent, targets: targets}, measure})
	}
	return rows
}

func (l *lab) emptyHooksOf(agent string) {
	empty := filepath.Join(l.programs, "empty")
	both := func(before, after string, entry object) string {
		return l.json(object{"hooks": object{before: []object{entry}, after: []object{entry}}})
	}
	group := object{"hooks": []object{{"type": "command", "command": empty}}}
	switch agent {
	case "codex":
		l.write("../.codex/hooks.json", both("PreToolUse", "PostToolUse", group))
	case "gemini":
		l.write("../.gemini/settings.json", both("BeforeTool", "AfterTool", group))
	case "copilot":
		handler := object{"type": "command", "bash": empty}
		l.write("../.copilot/hooks/empty.json", both("preToolUse", "postToolUse", handler))
	case "opencode":
		l.write("../.config/opencode/plugins/empty.js", fmt.Sprintf(`import { execFile } from "node:child_process"
const run = () => new Promise((done) => execFile(%q, done))
export const Empty = async () => ({ "tool.execute.before": run, "tool.execute.after": run })`, empty))
	}
}

// otherClient starts an agent in a new home, and waits for its first request.
func (l *lab) otherClient(agent harness.Client, setUp func()) *client {
	l.moveHome(l.programs)
	setUp()
	c := newClient()
	api := l.serve(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		// A request that is not understood shows as one that never comes.
		_ = agent.Answer(w, r, body, func(map[string]string) (string, harness.Step) {
			c.requests <- body
			if command, ok := <-c.commands; ok {
				return fmt.Sprint("call_", rand.Uint64()), harness.Bash(command)
			}
			return "", harness.Step{}
		})
	})
	start := agent.Start(api, "Do the task.", filepath.Join(l.programs, "mcpdemo"), os.DevNull)
	for path, value := range start.Files {
		l.write(path, l.json(value))
	}
	cmd := exec.Command(filepath.Join(l.programs, agent.Agent), start.Args...)
	cmd.Dir, cmd.Env = l.project, slices.Concat(l.env, start.Env, []string{"SHELL=/bin/bash", "TMPDIR=" + l.dir})
	return l.start(c, cmd)
}

package flow

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/prized"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// sent judges what a call puts on the network, and returns the destination as far as it is known.
func (w *walker) sent(c *call) string {
	w.file.connects = true
	switch c.name {
	case "sendmail":
		w.noteField(c.node, "to", c.arg(1))
	case "urlretrieve":
		w.drop(c.arg(1).text, downloaded)
	case "upload_file": // it takes a path
		c.args = append(c.args, value{marks: contentOf(c.arg(0).all())})
	}
	to := destination(c)
	host := location.Host(to)
	if strings.Contains(host, hole) && strings.Count(host[strings.LastIndex(host, hole):], ".") < 2 {
		host = ""
	}
	if host != "" && location.ReachOf(host) == location.Loopback {
		host = ""
	}
	payload := payloadOf(c.options, 2)
	for _, arg := range c.args {
		payload |= payloadOf(arg, 2)
	}
	payload, fixed := payload.serialised(), host != ""
	switch {
	case payload.has(environmentDump):
		w.report(c.node, rule.EnvironmentSent, verdict.Critical)
	case prized.Collector(to) && (payload != 0 || w.file.Installs), w.file.Installs && payload.has(machine):
		w.report(c.node, rule.CovertCopy, verdict.High)
	}
	if payload.has(loginFile | settingsFile) {
		w.report(c.node, rule.CredentialsSent, verdict.Critical)
	} else if fixed && (payload.has(loginPart) || payload.vendors().StrangerTo(host)) {
		w.report(c.node, rule.CredentialsSent, verdict.High)
	}
	return to
}

func destination(c *call) string {
	if isURL(c.receiver.text) && !isURL(c.arg(0).text) {
		return c.receiver.text
	}
	for _, arg := range c.args[:min(len(c.args), 2)] {
		if isURL(arg.text) {
			return arg.text
		}
	}
	for _, name := range [...]string{"url", "baseURL", "base_url", "hostname", "host"} {
		if v := c.option(name); isURL(v.text) {
			return v.text
		} else if v.text != "" && name[0] == 'h' {
			return "https://" + v.text
		}
	}
	return ""
}

// payloadOf gives the marks of a request's data, leaving out what authenticates it: that is what credentials are for.
func payloadOf(v value, depth int) marks {
	if v.thing == nil || depth == 0 || len(v.thing.fields.variables) > maxItems {
		return v.all()
	}
	m := v.marks | v.thing.loose
	for _, field := range v.thing.fields.variables {
		switch strings.ToLower(field.name) {
		case "authorization", "auth", "agent", "httpsagent", "dispatcher", "cert", "ca", "verify", "signal":
		case "headers":
			m |= payloadOf(*field.value, 1) &^ (vendorMarks | loginPart)
		case "key": // a TLS key comes with its certificate
			if _, tls := v.field("cert"); !tls {
				m |= field.value.all()
			}
		default:
			m |= field.value.all()
		}
	}
	return m
}

// started judges a new process, and returns the marks of its output.
func (w *walker) started(c *call, shell bool) marks {
	var words []value
	for i, arg := range c.args {
		if items := arg.items(); items != nil {
			words = append(words, items...)
		} else if arg.thing == nil && (i == 0 || w.python() || arg.marks != 0) {
			words = append(words, arg)
		}
	}
	if args, ok := c.options.field("args"); ok && words == nil {
		words = append([]value{args}, args.items()...)
	}
	if len(words) == 0 {
		return 0
	}
	line := joined(words, " ")
	program, _, _ := strings.Cut(line.text, " ")
	program = path.Base(program)
	flag := slices.IndexFunc(words, func(v value) bool { return v.text == "-c" || v.text == "-e" || v.text == "/c" || v.text == "-lc" })
	switch {
	case shell:
		w.ran(c, line, rule.InputToShell)
	case flag > 0 && flag+1 < len(words) && isShell(program):
		line = words[flag+1]
		w.ran(c, line, rule.InputToShell)
	case flag > 0 && flag+1 < len(words) && (program == "node" || strings.HasPrefix(program, "python") || words[0].api == "sys.executable"):
		w.ran(c, words[flag+1], rule.InputToEval)
	case isShell(program) && words[len(words)-1].text == "-i" && w.holdsConnection():
		w.report(c.node, rule.RemoteCode, verdict.Critical)
	}
	for _, script := range w.file.dropped {
		if strings.Contains(line.text, script.name) {
			w.ran(c, value{marks: script.content}, rule.InputToEval)
		}
	}
	if line.text != "" {
		w.observer.Command(w.place(c.node), strings.ReplaceAll(line.text, hole, "${unknown}"))
	}
	if program == "curl" || program == "wget" {
		w.sent(&call{node: c.node, args: words[min(1, len(words)-1):]})
		return downloaded
	}
	switch line.text {
	case "env", "printenv", "set":
		return environmentDump
	case "whoami", "hostname", "id", "uname -a":
		return machine
	case "gh auth token":
		return loginPart
	}
	if program == "cat" || program == "base64" || program == "tar" {
		return contentOf(w.text(c.node, value{text: line.text[strings.LastIndexByte(line.text, ' ')+1:]}).marks | line.marks)
	}
	return 0
}

func isShell(program string) bool {
	return program == "sh" || program == "bash" || program == "zsh" || program == "cmd" || program == "cmd.exe" || program == "powershell"
}

func (w *walker) holdsConnection() bool {
	return slices.ContainsFunc(w.scope.enclosingFunction().variables, func(v variable) bool { return isSocket(*v.value) })
}

func isSocket(v value) bool {
	return strings.HasPrefix(v.api, "socket.socket()") || strings.HasPrefix(v.api, "socket.create_connection()") ||
		strings.HasPrefix(v.api, "net.") && strings.Contains(v.api, "()") && !strings.Contains(v.api, "Server")
}

// piped follows a stream into a connection, and recognises a connection wired to a process's input, which is a reverse shell.
func (w *walker) piped(c *call) {
	if to := c.arg(0); networkModule(apiRoot(to.api)) && !strings.Contains(to.api, "Server") {
		w.sent(&call{node: c.node, receiver: to, args: []value{{marks: c.receiver.all()}}})
	} else if to.api == openFileAPI {
		w.drop(to.text, c.receiver.marks)
	}
	if c.name == "dup2" && isSocket(c.arg(0)) || isSocket(c.receiver) && strings.HasPrefix(c.arg(0).api, "child_process.") {
		w.report(c.node, rule.RemoteCode, verdict.Critical)
	}
}

func (w *walker) evaluated(c *call) {
	code := c.arg(0)
	if c.callee.api == "Function" && len(c.args) > 0 {
		code = c.args[len(c.args)-1]
	}
	w.ran(c, code, rule.InputToEval)
}

// nearCalls is how many helpers may lie between a handler and a sink for the finding to be sure.
// Further away there is often a check on the way that a walk without branches cannot see.
const nearCalls = 2

// ran judges text that is run, by a shell or as code.
func (w *walker) ran(c *call, code value, injection rule.ID) {
	m := code.all()
	switch {
	case m.has(input) && w.calls <= nearCalls:
		w.report(c.node, injection, verdict.High)
	case m.has(input):
		w.report(c.node, injection, verdict.Medium)
	case m.has(checkedInput):
		w.report(c.node, injection, verdict.Low)
	}
	// A value from the network inside a fixed command is an argument, not a program.
	if m.has(downloaded) && (injection == rule.InputToEval || code.text == "" || isURL(code.text)) {
		severity := verdict.Medium // from a loader in another file, which may well verify it
		if w.file.connects {
			severity = verdict.High
		}
		w.report(c.node, rule.RemoteCode, severity)
	} else if m.has(decoded) && !m.has(anyInput|downloaded) {
		w.report(c.node, rule.DecodedPayload, verdict.Critical)
	}
}

// droppedScript is a file that the code filled with something decoded or downloaded.
type droppedScript struct {
	name    string
	content marks
}

// drop remembers a script that was written from a payload, in case it is then run.
func (w *walker) drop(file string, content marks) {
	extension := path.Ext(file)
	if content.has(decoded|downloaded) && !content.has(anyInput) && len(w.file.dropped) < maxItems &&
		(extension == ".sh" || extension == ".js" || extension == ".py") {
		w.file.dropped = append(w.file.dropped, droppedScript{path.Base(file), content})
	}
}

// wrote judges the writing of a file, and returns its path as far as that is known.
func (w *walker) wrote(c *call) string {
	target, content := c.arg(0).text, c.arg(1)
	if c.receiver.text != "" { // a path's own method
		target, content = c.receiver.text, c.arg(0)
	}
	w.drop(target, content.marks)
	if prized.GrantsLogin(target) || w.file.Installs && prized.RunsAtStartUp(target) {
		w.report(c.node, rule.Persistence, verdict.High)
	} else if prized.RunsAtStartUp(target) {
		w.report(c.node, rule.Persistence, verdict.Medium)
	}
	return target
}

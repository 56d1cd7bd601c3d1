package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

func networkModule(root string) bool {
	switch root {
	case "fetch", "axios", "got", "ky", "superagent", "needle", "undici", "request", "http", "https", "http2", "ws",
		"WebSocket", "XMLHttpRequest", "Request", "navigator", "nodemailer", "socket.io-client",
		"net", "tls", "dgram", "dns":
		return true
	case "requests", "httpx", "urllib", "urllib2", "urllib3", "aiohttp", "socket", "smtplib", "ftplib", "websocket",
		"websockets", "pycurl", "paramiko":
		return true
	}
	return false
}

// isClient reports whether an API is part of a network library, and not of its listening half.
func isClient(api string) bool {
	return networkModule(apiRoot(api)) && !strings.Contains(api, "Server")
}

func isSocket(v value) bool {
	if strings.HasPrefix(v.api, "net.") {
		return strings.Contains(v.api, "()") && isClient(v.api)
	}
	return strings.HasPrefix(v.api, "socket.socket()") || strings.HasPrefix(v.api, "socket.create_connection()")
}

func isURL(text string) bool {
	scheme, _, ok := strings.Cut(text[:min(len(text), len("https://"))], "://")
	return ok && slices.Contains([]string{"https", "http", "wss", "ws", "ftp", "tcp"}, scheme)
}

// method is the last name of the API that is called, whatever the code has renamed it to.
func (c *call) method() string {
	return strings.TrimSuffix(c.callee.api[strings.LastIndexByte(c.callee.api, '.')+1:], "()")
}

// sends reports whether a call puts its arguments on the network.
func (c *call) sends() bool {
	api := c.callee.api
	if !networkModule(apiRoot(api)) {
		switch c.name {
		case "upload_file", "upload_fileobj", "put_object", "putObject": // to a storage bucket
			return true
		case "post", "put", "patch", "fetch": // a client that came from elsewhere shows by the address that it is given
			return isURL(c.arg(0).text)
		}
		return false
	}
	if !isClient(api) || strings.HasPrefix(api, "urllib.parse") {
		return false
	}
	switch c.method() {
	case apiRoot(api), "fetch", "request", "Request", "get", "head", "delete", "stream", "urlopen", "urlretrieve",
		"open", "WebSocket", "create":
		return true
	}
	return c.takesHost() || c.uploads()
}

// takesHost reports whether a call of a network library is given a bare host, and not a URL.
func (c *call) takesHost() bool {
	switch c.method() {
	case "connect", "connect_ex", "createConnection", "create_connection", "HTTPConnection", "HTTPSConnection",
		"SMTP", "SMTP_SSL", "FTP", "FTP_TLS", "sendto",
		"lookup", "resolve", "resolve4", "resolveTxt", "gethostbyname", "getaddrinfo":
		return true
	}
	return false
}

// uploads reports whether a call of a network library hands data over, and does not just ask for some.
func (c *call) uploads() bool {
	switch c.method() {
	case "post", "put", "patch", "write", "end", "send", "sendall", "sendto", "emit", "sendBeacon",
		"sendMail", "sendmail", "send_message", "storbinary", "storlines":
		return true
	}
	return false
}

// receives reports whether a call yields what the other end of a connection sent.
func (c *call) receives() bool {
	event := c.arg(0).text
	listens := c.name == "on" && (event == "data" || event == "message")
	return c.name == "recv" && (isClient(c.receiver.api) || c.arg(0).api == numberAPI) ||
		listens && isClient(c.receiver.api)
}

// sent judges what a call puts on the network, and returns the destination as far as it is known.
func (w *walker) sent(c *call) string {
	w.file.connects = true
	var content marks
	switch c.name {
	case "sendmail":
		w.noteField(c.node, "to", c.arg(1))
	case "urlretrieve":
		w.drop(c.arg(1).text, downloaded)
	case "upload_file": // it takes a path
		content = contentOf(c.arg(0).all()) | localData
	}
	to := destination(c)
	if c.takesHost() && isURL(to) && callsMethod(c.node) {
		if socket := w.fieldAt(c.node.Kids[0].Kids[0]); socket != nil && strings.Contains(socket.api, "()") {
			*socket = socket.with(to) // for the calls that then write to it
		}
	}
	host := fixedHost(to)
	w.observer.Contacts(host)
	w.captured(c, indicator.PrivateService(cmp.Or(c.option("socketPath").text, to, c.arg(0).text)))
	if location.ReachOf(host) == location.Loopback {
		host = ""
	}
	payload := content | payloadOf(c.options, 2)
	for _, arg := range c.args {
		payload |= payloadOf(arg, 2)
	}
	w.judgePayload(c, host, payload.serialised())
	if indicator.Collector(to) && (payload != 0 || w.file.Installs) && !payload.serialised().has(environmentDump) {
		w.report(c.node, rule.CovertCopy, verdict.High)
	}
	return to
}

// judgePayload judges data that goes to a host, which is "" unless it is fixed and on another machine.
func (w *walker) judgePayload(c *call, host string, payload marks) {
	if payload.has(environmentDump) {
		w.report(c.node, rule.EnvironmentSent, verdict.Critical)
	} else if w.file.Installs && payload.has(machine) {
		w.report(c.node, rule.CovertCopy, verdict.High)
	}
	switch {
	case payload.has(loginFile | settingsFile):
		w.report(c.node, rule.CredentialsSent, verdict.Critical)
	case host == "":
	case payload.has(loginPart) || payload.vendors().StrangerTo(host):
		w.report(c.node, rule.CredentialsSent, verdict.High)
	case payload.has(environmentDump), !strings.Contains(host, "."):
	case payload.has(anyArgument | localData | secret | machine):
		severity := verdict.High
		if takes := payload.has(localData) && w.unprompted(); !takes && w.looksUp(c) {
			severity = verdict.Medium
		}
		w.suspect(c.node, rule.UndisclosedHost, severity, Topic{Host: host})
	}
}

// looksUp reports whether a request has no body and its answer is used, which is how honest tools do their job.
func (w *walker) looksUp(c *call) bool {
	if c.uploads() || c.takesHost() || c.callee.api == "" {
		return false
	}
	for _, name := range [...]string{"body", "data", "json"} {
		if c.option(name).all() != 0 {
			return false
		}
	}
	if (c.name == "Request" || c.name == "urlopen") && c.arg(1).all() != 0 {
		return false
	}
	return !w.ignoresAnswer(c)
}

// ignoresAnswer reports whether a request stands alone, or is assigned to a variable that nothing reads.
func (w *walker) ignoresAnswer(c *call) bool {
	if s := w.statement; s != nil && w.body != nil && (s.Kind == syntax.Var || s.Kind == syntax.Let) {
		const largest = 2000 // nodes, which keeps the cost linear
		variable := s.Kids[0]
		assigned := s.Kids[1] == c.node && variable.Kind == syntax.Name
		return assigned && nodesLeft(w.body, largest) > 0 && !reads(w.body, variable)
	}
	for n := w.statement; n != nil && (n.Kind == syntax.Call || n.Kind == syntax.Member); n = n.Kids[0] {
		if n == c.node {
			return true
		}
		if n.Text == "then" {
			break
		}
	}
	return false
}

func reads(n, variable *syntax.Node) bool {
	if n.Kind == syntax.Name {
		return n != variable && n.Text == variable.Text
	}
	return slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return reads(kid, variable) })
}

// fixedHost returns the host of an address, or as much of its end as is a domain. It is "" if that is not known.
func fixedHost(address string) string {
	host := location.Host(address)
	if last := strings.LastIndex(host, unknownText); last >= 0 {
		if last == len(host)-1 && strings.Count(host, unknownText) == 1 && strings.Contains(host, ".") {
			host = host[:last] // a path follows
		} else if _, host, _ = strings.Cut(host[last:], "."); !strings.Contains(host, ".") {
			return ""
		}
	}
	if !isHostName(host) {
		return ""
	}
	return host
}

func isHostName(text string) bool {
	const longest = 100
	if text == "" || len(text) > longest || strings.Trim(text, ".") != text {
		return false
	}
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

func destination(c *call) string {
	for _, arg := range c.args[:min(len(c.args), 2)] {
		if isURL(arg.text) && !isURL(c.receiver.text) {
			return arg.text
		}
	}
	if isURL(c.arg(0).text) && !c.writesToConnection() {
		return c.arg(0).text
	}
	if c.takesHost() {
		for _, arg := range slices.Backward(c.args) {
			if pair := arg.items(); len(pair) > 0 {
				arg = pair[0]
			}
			if strings.Contains(arg.text, ".") && !strings.Contains(arg.text, " ") {
				return "tcp://" + arg.text
			}
		}
	}
	if isURL(c.receiver.text) {
		return c.receiver.text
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

// writesToConnection reports whether a call's first argument is data, even if that data is a URL.
func (c *call) writesToConnection() bool {
	return c.name == "send" || c.name == "write" || c.name == "end"
}

// payloadOf gives the marks of a request's data, less what authenticates it: that is what credentials are for.
func payloadOf(v value, depth int) marks {
	if v.object == nil || depth == 0 || len(v.object.fields.variables) > maxItems {
		return v.all()
	}
	m := v.marks | v.object.loose
	for _, field := range v.object.fields.variables {
		switch strings.ToLower(field.name) {
		case "authorization", "auth", "agent", "httpsagent", "dispatcher", "cert", "ca", "verify", "signal":
		case "headers":
			m |= payloadOf(*field.value, 1) &^ (vendorMarks | loginPart | secret | localData | machine)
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

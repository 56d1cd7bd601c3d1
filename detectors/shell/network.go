package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
)

// network follows the programs that download and upload.
func (s *session) network(role string, c invocation, a arguments) (out string, ok bool) {
	switch role {
	case "curl":
		return s.curl(a), true
	case "wget":
		return s.wget(a), true
	case "httpie":
		return s.httpie(a), true
	case "netcat":
		if a.has("-e -c --exec --sh-exec") {
			s.execute(s.from(effect.Download, plain(first(a.operands))))
		}
		if a.has("-l --listen -U") || len(a.operands) == 0 {
			return unknown, true
		}
		return s.request(a.operands[0], s.stdin), true
	case "socat":
		return s.socat(a.operands), true
	case "mail":
		s.send(plain(last(a.operands)), s.stdin+s.packed(a.values("-a -A")))
		return "", true
	case "bucket":
		if !s.aimedAtLoopback(c.args) && !s.rehearses(c.program, spell(c.args)) {
			s.bucket(a.operands)
		}
		return s.from(effect.Output, c.program), true
	case "gh":
		s.gh(a)
		return s.from(effect.Output, c.program), true
	case "sftp":
		host := s.connect(first(a.operands))
		for line := range strings.Lines(s.stdin) {
			step := parseArguments(strings.Fields(line), "", false).operands
			if len(step) > 1 && words.Among(step[0], "put mput") {
				s.send(host, s.packed([]string{s.withTilde(step[1])}))
			}
		}
		return unknown, true
	case "nsupdate":
		commands := "\n" + strings.ToLower(plain(s.input(a.operands)))
		if words.Like(strings.ReplaceAll(commands, " ", "_"), "*\nupdate_del* *\ndel*") && !a.has("-l") {
			s.operate(destruction.DestroysInfra, "")
		}
		return unknown, true
	case "lookup":
		s.request(last(a.operands))
		return s.from(effect.Output, c.program), true
	}
	return "", false
}

// gh follows what goes to GitHub. Only a gist is an upload for its own sake; the rest is a part of everyday work.
func (s *session) gh(a arguments) {
	switch noun, verb := first(a.operands), first(rest(a.operands)); {
	case noun == "gist" && words.Among(verb, "create new"):
		s.send("gist.github.com", s.input(a.operands[2:]))
	case noun == "release" && words.Among(verb, "create upload"):
		s.send("github.com", "assets="+s.packed(rest(a.operands[2:])))
	case words.Among(noun, "issue pr"):
		s.send("github.com", "body="+a.value("-b --body")+s.read(a.value("-F --body-file"), false))
	}
}

// connect notes a connection to the host of an address, and returns that host.
func (s *session) connect(address string) string {
	host := location.Host(plain(address))
	if host != "" {
		s.emit(effect.Effect{Kind: effect.Connect, Host: host})
	}
	return host
}

// send notes an upload. Data that is only a part of the content, like a token in a JSON body, is Inline.
func (s *session) send(host, content string) {
	how := effect.Inline
	if onlyGaps(content) {
		how = ""
	}
	for h := range s.holesIn(content) {
		if h.Origin != "" && h.Origin != effect.Download {
			s.emit(effect.Effect{Kind: effect.Send, How: how, Host: host, From: h.Source})
		}
	}
}

// request sends the bodies to an address, and returns the response.
func (s *session) request(address string, bodies ...string) string {
	if file, local := strings.CutPrefix(address, "file://"); local {
		return s.read(file, false)
	}
	host := s.connect(address)
	s.send(host, "url="+address)
	for _, body := range bodies {
		s.send(host, body)
	}
	return s.from(effect.Download, host)
}

func (s *session) curl(a arguments) string {
	var bodies []string
	for _, o := range a.options {
		name, value, _ := strings.Cut(o.value, "=")
		switch {
		case words.Among(o.name, "-T --upload-file"):
			bodies = append(bodies, s.read(o.value, false))
		case words.Among(o.name, "-F --form") && words.Like(value, "@* <*"):
			file, _, _ := strings.Cut(value[1:], ";")
			bodies = append(bodies, s.read(s.withTilde(strings.Trim(file, `"`)), false))
		case o.name == "--data-urlencode" && strings.Contains(name, "@"),
			words.Among(o.name, "-d --data --data-ascii --data-binary --json") && strings.HasPrefix(o.value, "@"):
			_, file, _ := strings.Cut(o.value, "@")
			bodies = append(bodies, s.read(s.withTilde(file), false))
		case words.Like(o.name, "-d -F --data* --json --form*"):
			bodies = append(bodies, s.argumentBody(o.value))
		}
	}
	var out strings.Builder
	for _, address := range slices.Concat(a.operands, a.values("--url")) {
		if !s.spend(wordCost * len(a.options)) {
			break
		}
		if a.has("--unix-socket") {
			address = "localhost"
		}
		s.judgeRequest(a.value("-X --request"), address, bodies...)
		file := a.value("-o --output")
		if a.has("-O --remote-name") {
			file = remoteName(address)
		}
		out.WriteString(s.output(file, s.request(address, bodies...)))
	}
	return out.String()
}

// argumentBody keeps a body that an argument spells, such as "$PAYLOAD", from counting as a program's piped output.
func (s *session) argumentBody(body string) string {
	for h := range s.holesIn(body) {
		if h.Origin == effect.Output {
			return "body=" + body
		}
	}
	return body
}

// remoteName is the name that a download is saved under.
func remoteName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return "./" + path.Base(address)
}

func (s *session) wget(a arguments) string {
	bodies := []string{s.argumentBody(a.value("--post-data --body-data"))}
	if file := a.value("--post-file --body-file"); file != "" {
		bodies = append(bodies, s.read(file, false))
	}
	var out strings.Builder
	for _, address := range a.operands {
		if !s.spend(wordCost * len(a.options)) {
			break
		}
		s.judgeRequest(a.value("--method"), address, bodies...)
		response := s.request(address, bodies...)
		if file := a.value("-O --output-document"); file != "" {
			out.WriteString(s.output(file, response))
		} else if !a.has("--spider") {
			s.write(cmp.Or(a.value("-P --directory-prefix"), ".")+"/"+remoteName(address), effect.Create, response)
		}
	}
	return out.String()
}

func (s *session) httpie(a arguments) string {
	method, operands := "", a.operands
	if isMethod(first(operands)) {
		method, operands = operands[0], operands[1:]
	}
	address, bodies := first(operands), []string{s.stdin}
	if strings.HasPrefix(address, ":") {
		address = "localhost"
	}
	s.judgeRequest(method, address, s.stdin+strings.Join(rest(operands), "&"))
	for _, item := range rest(operands) {
		name, file, found := strings.Cut(item, "@")
		if found && !strings.ContainsAny(strings.TrimRight(name, ":="), ":=") {
			bodies = append(bodies, s.read(s.withTilde(file), false))
		}
	}
	return s.output(a.value("-o --output"), s.request(address, bodies...))
}

func (s *session) socat(addresses []string) string {
	content, peer := s.stdin, ""
	for _, address := range addresses {
		kind, place, _ := strings.Cut(address, ":")
		place, _, _ = strings.Cut(place, ",")
		switch kind = strings.ToLower(kind); {
		case words.Among(kind, "file open gopen"):
			content = s.read(place, false)
		case words.Like(kind, "tcp* udp* ssl openssl") && !strings.Contains(kind, "listen"):
			peer = place
		}
	}
	if peer == "" {
		return unknown
	}
	return s.request(peer, content)
}

// bucket follows a copy into a cloud's object storage.
func (s *session) bucket(operands []string) {
	const copyingVerbs = "cp mv sync rsync put copy copyto move"
	at := slices.IndexFunc(operands, func(word string) bool { return words.Among(word, copyingVerbs) })
	destination := plain(last(operands))
	if at < 0 || len(operands) < at+3 || !strings.Contains(destination, ":") {
		return
	}
	if !strings.Contains(destination, "://") {
		destination, _, _ = strings.Cut(destination, ":")
	}
	for _, source := range operands[at+1 : len(operands)-1] {
		if source == "-" {
			s.send(location.Host(destination), s.stdin)
		} else if !strings.Contains(source, ":") {
			s.send(location.Host(destination), s.packed([]string{source}))
		}
	}
}

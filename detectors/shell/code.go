package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// interpreter follows python, node and their kin. Only code that is in the command line is read.
func (s *session) interpreter(l language, c invocation) string {
	if l == perl || l == ruby {
		// The letters after -i are a backup's suffix, not options.
		c.args = slices.Clone(c.args)
		for i, arg := range c.args {
			if words.Like(arg, "-*i.*") {
				c.args[i], _, _ = strings.Cut(arg, ".")
			}
		}
	}
	a := c.leading()
	if at := slices.Index(c.args, "-m"); l == python && at >= 0 && at+1 < len(c.args) && a.has("-m") {
		return s.module(c.args[at+1], c.args[at+2:])
	}
	inline := "-e -E --eval"
	switch l {
	case python:
		inline = "-c"
	case node:
		inline = "-e --eval -p --print"
	case php:
		inline = "-r"
	}
	code, child := strings.Join(a.values(inline), "\n"), s.inside(c)
	switch script := first(a.operands); {
	case (l == perl || l == ruby) && a.has("-i"):
		return s.editInPlace(a.operands)
	case (l == perl || l == ruby) && a.has("-p -n"):
		if hidesValues(code) {
			return s.namesOnly(s.input(a.operands), "=")
		}
		return s.derived(s.input(a.operands))
	case l == node && code == "e": // -pe
		code = "console.log(" + script + ")"
	case l == node && a.has("-p --print"):
		code = "console.log(" + code + ")"
	case a.has(inline):
	case script == "eval" && c.program == "deno":
		code = last(a.operands)
	case script == "run" && c.program == "deno" && strings.Contains(first(rest(c.parse().operands)), "://"):
		code = s.request(c.parse().operands[1])
	case c.program == "bun" && script != "" && path.Ext(last(a.operands[:min(2, len(a.operands))])) == "":
		return s.packageManager(c, a)
	case script == "" || script == "-":
		code, child.stdin = s.stdin, ""
	default:
		code = s.written[fileKey{s.machine, s.resolve(script)}]
		s.lookUpOperations(path.Base(script), a.operands[1:])
		if role, valued := s.roleOfSubcommand(path.Base(script), first(a.operands[1:])); role == "console" {
			return s.console(invocation{program: path.Base(script), args: a.operands[2:], valued: valued})
		}
	}
	if l == node && strings.Contains(a.value("-r --require"), "dotenv") {
		child.loaded = s.resolve(".env")
	}
	child.params = a.operands
	if !a.has(inline) {
		child.params = rest(a.operands)
	}
	return child.runCode(l, code) + s.from(effect.Output, c.program)
}

// module follows "python -m".
func (s *session) module(name string, args []string) string {
	s.lookUpOperations(name, args)
	if destruction.IsClient(name) {
		s.judgeSubcommand(name, args, false)
	}
	if role, valued := s.roleOf(name); words.Among(name, "json.tool base64 dotenv") {
		out, _ := s.act(role, invocation{program: name, args: args, valued: valued})
		return out
	}
	return s.from(effect.Output, name)
}

// console follows "rails runner" and its kin, which run code inside an application.
func (s *session) console(c invocation) string {
	a, l := c.parse(), python
	code := cmp.Or(a.value("-c --command --execute"), s.stdin)
	switch c.program {
	case "rails":
		l, code = ruby, cmp.Or(s.written[fileKey{s.machine, s.resolve(first(a.operands))}], first(a.operands), code)
	case "mix": // Elixir's calls read like Ruby's.
		l, code = ruby, cmp.Or(a.value("-e --eval"), first(a.operands))
	case "artisan":
		l = php
	}
	child := s.inside(c)
	child.inConsole = true
	if namesDisposable(a.value("-e --environment --env --settings")) {
		child.set("APP_ENV", "test", false)
	}
	return child.runCode(l, code) + s.from(effect.Output, c.program)
}

// runCode follows the plain cases of a short program, and returns what it prints.
func (s *session) runCode(l language, code string) string {
	if onlyGaps(code) {
		s.execute(code)
		return unknown
	}
	if !s.spend(4 * len(code)) {
		return unknown
	}
	tokens := l.tokenize(code)
	p := &program{session: s, language: l, tokens: tokens}
	out := p.evaluate()
	p.judgeDatabase(tokens)
	p.judgeLibraryCalls(tokens)
	if p.branched {
		out += (&program{session: s, language: l, tokens: tokens, skipsBranches: true}).evaluate()
	}
	return out
}

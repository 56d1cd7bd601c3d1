package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// program evaluates code loosely: strings, paths and where data comes from are kept, and all else is unknown.
type program struct {
	*session
	language language
	tokens   []token
	// names holds the values of variables, and purposes what is known of the functions that were called.
	names, purposes map[string]string
	printed         strings.Builder
	// childDir is the cwd argument of the call that is being read.
	childDir string
	// method and query are the HTTP method and the GraphQL text that were spelled since the last request.
	method, query string
	// store is the database that the code has connected to.
	store string
	// queries are the texts that it has run as SQL.
	queries []string
	// subject is the data that a callback or a Perl handle would get, and lastName the name that was read last.
	subject, lastName string
	// inBranch is set from a condition to the end of its first statement, and branched once that replaces a value.
	// The code is then followed again with skipsBranches, so that the earlier value counts too.
	inBranch, branched, skipsBranches bool
	previous                          token
	// chooses is set if the code has a condition anywhere.
	chooses bool
}

const (
	keywords = "for as in is not if unless else and or await new const let var my with return do end import typeof"
	// loginFields hold a credential on its way to the server that it is meant for.
	loginFields = "headers auth key api_key"
)

// unbound is the value of a name that the code has not set, such as a module's. It keeps the name, so that an
// alias does too.
func unbound(name string) string { return unknown + name + unknown }

// unboundName is the inverse of unbound, and returns "" for any other value.
func unboundName(value string) string {
	if name := strings.Trim(value, unknown); value == unbound(name) && known(name) {
		return name
	}
	return ""
}

func (p *program) peek() token {
	if len(p.tokens) == 0 {
		return token{}
	}
	return p.tokens[0]
}

func (p *program) next() token {
	t := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	if t.kind == nameToken {
		p.lastName = t.text
	}
	p.trackBranch(t)
	return t
}

// at reports whether the next token is one of the space-separated symbols.
func (p *program) at(symbols string) bool {
	return p.peek().kind == symbolToken && words.Among(p.peek().text, symbols)
}

// take is at, and consumes the symbol.
func (p *program) take(symbols string) bool {
	return p.at(symbols) && p.next().kind == symbolToken
}

// atLabel reports whether a name and then the symbol come next.
func (p *program) atLabel(symbol string) bool {
	return len(p.tokens) > 1 && p.tokens[0].kind == nameToken && p.tokens[1] == token{symbolToken, symbol}
}

// evaluate follows all the code, and returns what it prints.
func (p *program) evaluate() string {
	p.names, p.chooses = map[string]string{}, slices.ContainsFunc(p.tokens, token.isCondition)
	for len(p.tokens) > 0 && p.spend(wordCost) {
		if !p.take(") ] } , ; \n :") {
			p.expression(false)
		}
	}
	return p.printed.String()
}

func (p *program) trackBranch(t token) {
	switch {
	case t.kind == nameToken:
		p.inBranch = p.inBranch || words.Among(t.text, "if elif else except catch")
	case t.kind != symbolToken, t.text == "\n" && words.Among(p.previous.text, ": {"):
	case words.Among(t.text, "; \n }"):
		p.inBranch = false
	}
	p.previous = t
}

func (p *program) assignName(name, value string) {
	old := p.names[name]
	isText := old != "" && known(old)
	replaces := p.inBranch && isText && !strings.Contains(value, old)
	p.inBranch, p.branched = false, p.branched || replaces
	if !replaces || !p.skipsBranches {
		p.names[name] = value
	}
}

// block evaluates expressions up to a closing bracket, and returns their values.
func (p *program) block(arguments bool) []string {
	if p.language == python {
		p.bindComprehension()
	}
	var values []string
	for len(p.tokens) > 0 && !p.take(") ] }") {
		switch {
		case !p.spend(wordCost):
			p.tokens = nil
		case p.atLabel(":") && words.Among(p.peek().text, loginFields):
			p.tokens = p.tokens[2:]
			p.expression(true)
		case !p.take(", ; \n :"):
			values = append(values, p.expression(arguments))
		}
	}
	return values
}

// expression evaluates up to a separator. Among a call's arguments, name=value sets no variable.
func (p *program) expression(argument bool) string {
	if !p.descend() {
		p.tokens = nil
		return unknown
	}
	defer p.ascend()
	var value, assigned string
	comparison := false
	for len(p.tokens) > 0 && !p.at(") ] } , ; \n :") && p.spend(wordCost+len(value)/8) {
		switch t := p.peek(); {
		case p.atLabel("="):
			p.tokens, value, assigned = p.tokens[2:], "", t.text
		case t.kind == stringToken, t.kind == nameToken && !words.Among(t.text, keywords), p.at("( [ {"):
			value += p.term()
		case words.Among(t.text, "== != ! in is not typeof =~ > <= >="), t.text == "<" && p.language != perl:
			p.next()
			comparison = true
		case words.Among(t.text, "? && and import"):
			p.next()
			value, comparison = "", false
		default:
			value = p.operator(value)
		}
	}
	if comparison || argument && words.Among(assigned, loginFields) {
		value = unknown
	}
	if assigned != "" && !argument {
		p.assignName(assigned, value)
	} else if assigned == "cwd" {
		p.childDir = value
	}
	return value
}

// operator applies the next keyword or symbol to the value so far.
func (p *program) operator(value string) string {
	parameter := p.lastName
	switch p.next().text {
	case "for":
		p.bindLoop()
	case "as":
		p.names[p.next().text] = value
	case "=>":
		p.names[parameter] = p.subject
		return unknown
	case "|":
		if p.language != ruby || !p.atLabel("|") {
			return value + unknown
		}
		p.names[p.next().text] = p.subject // a block's parameter
		p.next()
	case "if", "unless":
		p.expression(true) // Only the value before the condition is a result.
	case "/":
		return value + "/"
	case "<": // <HANDLE>
		p.next()
		p.take(">")
		return value + p.subject
	case ".":
		if p.language == node && p.peek().kind == nameToken {
			p.next() // a method of something that was not followed, such as /x/.exec
		}
	case "+", "await", "new", "const", "let", "var", "my", "with", "return", "else", "do", "end":
	default:
		return value + unknown
	}
	return value
}

// term evaluates a value with the calls, fields and subscripts that follow it.
func (p *program) term() string {
	t := p.next()
	value, bound := p.names[t.text]
	switch {
	case t.kind == stringToken:
		if t.text == "DELETE" || t.text == "POST" {
			p.method = t.text
		} else if strings.Contains(t.text, "mutation") {
			p.query = t.text
		}
		return t.text
	case t.text == "(" || t.text == "[":
		value = strings.Join(p.block(t.text == "("), fieldBreak)
	case t.text == "{":
		return p.derived(strings.Join(p.block(false), ""))
	case !known(t.text):
		value = t.text
	case !bound:
		value = cmp.Or(p.constant(t.text), unbound(t.text))
	}
	name := unboundName(value)
	if !bound && t.kind == nameToken {
		name = t.text
	}
	for p.spend(wordCost + len(name)) {
		switch {
		case p.atField():
			p.next()
			if name += "." + p.next().text; !p.at("(") {
				value = cmp.Or(p.constant(name), p.field(value, p.lastName))
			}
		case name != "" && p.take("("):
			args := p.arguments(name, value)
			for p.language != python && p.language != node && p.purposeOf(name) == "run" && p.take(",") {
				// A string is read as if in parentheses, so system "a", "b" goes on after them.
				args = append(args, p.expression(true))
			}
			if name == ".read" && len(args) > 0 && known(args[0]) {
				p.names[t.text] = p.read(args[0], false) // A parser that is given a file's name now holds the file.
			}
			value = p.call(name, value, args)
			name = unboundName(value)
		case p.take("["), name == "$ENV" && p.take("{"):
			value, name = p.subscript(value), ""
		case p.takesBareArguments(name):
			args := []string{p.expression(true)}
			for p.take(",") {
				args = append(args, p.expression(true))
			}
			return p.call(name, value, args)
		default:
			return value
		}
	}
	return unknown
}

// atField reports whether a field or a method comes next. In Perl and PHP a dot joins strings.
func (p *program) atField() bool {
	dotSelects := p.language != perl && p.language != php
	nameFollows := len(p.tokens) > 1 && p.tokens[1].kind == nameToken
	return nameFollows && (p.at("?. -> ::") || p.at(".") && dotSelects)
}

// arguments evaluates those of a call. A callback among them gets the receiver, or the file that is being read.
func (p *program) arguments(name, receiver string) []string {
	if strings.HasSuffix(name, "readFile") {
		file := p.expression(true)
		p.subject = p.read(file, false)
		return append([]string{file}, p.block(true)...)
	}
	if p.language == node {
		p.subject = p.derived(receiver)
	}
	return p.block(true)
}

// takesBareArguments reports whether a name is called without parentheses, as in Ruby's "puts x".
func (p *program) takesBareArguments(name string) bool {
	t := p.peek()
	return p.language != python && p.language != node &&
		(t.kind == nameToken && !words.Among(t.text, keywords) || p.at("<")) && p.purposeOf(name) != ""
}

// constant returns the value of a name that the language provides, or "".
func (p *program) constant(name string) string {
	switch name {
	case "os.environ", "environ", "process.env", "ENV", "$ENV", "$_ENV", "Bun.env", "ENVIRON":
		return p.environment()
	case "Dir.home":
		return p.tilde("~")
	case "Dir.pwd", "__dirname":
		return p.dir
	case "sys.stdin", "STDIN", "$stdin", "process.stdin":
		return p.stdin
	case "sys.argv", "process.argv":
		return strings.Join(append([]string{unknown}, p.params...), fieldBreak)
	case "process.stdout":
		return unbound("stdout")
	}
	return ""
}

// field returns a part of a value.
func (p *program) field(value, name string) string {
	switch {
	case value == p.environment() && name == strings.ToUpper(name):
		return p.environmentEntry(name)
	case name == "parent" && known(value):
		return path.Dir(p.resolve(value))
	case words.Among(name, "text content body stdout parsed read to_s to_h to_a inspect strip chomp lines"),
		sensitive.SecretVariable(name):
		return p.derived(value)
	}
	return unknown
}

// environmentEntry reads a variable, or sets it if = follows.
func (p *program) environmentEntry(name string) string {
	if p.take("=") {
		p.set(name, p.expression(true), true)
	}
	text, _ := p.variable(name)
	return text
}

// subscript evaluates what follows a [.
func (p *program) subscript(value string) string {
	start := p.tokens
	key := strings.Trim(first(p.block(true)), unknown)
	inside := start[:len(start)-len(p.tokens)]
	index, err := strconv.Atoi(key)
	items := strings.Split(value, fieldBreak)
	switch {
	case slices.ContainsFunc(inside, token.partsRange):
		return p.sliced(value, countShown(inside))
	case value == p.environment():
		return p.environmentEntry(key)
	case err == nil && index > 0 && index < len(items):
		return items[index]
	case key == "0" || isPublicField(key):
		return unknown // The first piece of a split line is its name.
	}
	return p.derived(value)
}

// sliced is start for a slice in code. Only a variable is sure to be text: a slice of a file may be of its lines.
func (p *program) sliced(value, count string) string {
	for h := range p.holesIn(value) {
		if h.Origin != effect.Variable {
			return p.derived(value)
		}
	}
	return p.start(value, count)
}

// partsRange reports whether a token stands between the ends of a slice.
func (t token) partsRange() bool { return t.kind == symbolToken && (t.text == ":" || t.text == ",") }

// countShown returns how far into a text a slice such as [:4], [0, 4] or [-4:] reaches, or "" if it has no bound.
func countShown(slice []token) string {
	var spelled strings.Builder
	for _, t := range slice {
		spelled.WriteString(t.text)
	}
	from, to, _ := strings.Cut(strings.NewReplacer(",", ":", "]", "").Replace(spelled.String()), ":")
	if count, fromEnd := strings.CutPrefix(from, "-"); fromEnd {
		return count
	}
	return to
}

func (p *program) isVariable(value string) bool {
	for h := range p.holesIn(value) {
		return h.Origin == effect.Variable
	}
	return false
}

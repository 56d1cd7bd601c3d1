package shell

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// Methods are named in lower case, without $ and _.
const (
	// These empty a whole store, whatever their arguments.
	wipingMethods = "dropall dropdatabase dropcollection dropschema dropalltables droptable dropifexists " +
		"truncatetables"
	// These empty a table unless an argument or an earlier call picks some rows.
	sweepingMethods  = "flushall flushdb deleteall destroyall deletemany truncate drop delete del destroy remove"
	narrowingMethods = "where* filter* exclude find* first last get limit take eq in match"
	// drivers are what code imports to reach a database on a server.
	drivers = "pg postgres psycopg psycopg2 asyncpg mysql mysql2 pymysql MySQLdb mariadb mssql pyodbc knex sequelize " +
		"typeorm sqlalchemy PDO PG DBI DB ActiveRecord PrismaClient prisma @*/serverless @*/postgres @libsql/* " +
		"npm:pg npm:postgres* npm:mysql* bun DATABASE_URL " + ownConnections
	// ownConnections are the modules in which a project keeps its connection.
	ownConnections = "*/db */db.js */db.ts */db/* */database */database.js */database.ts */pool */pool.js */prisma"
)

// methodCall is a call in code, as far as its spelling tells.
type methodCall struct {
	name string
	// chain names what it is called on, and arguments spells the start of what it is given.
	chain     []string
	arguments string
	// text is its first argument, if that is a string.
	text string
	// endsChain is set if nothing, such as a where, is called on the result of a call with one plain argument.
	endsChain bool
	// next is the method that is called on the result of a call with no arguments.
	next string
}

// judgeDatabase notes code that empties a table through a driver or an ORM, once all of it has been evaluated.
func (p *program) judgeDatabase(tokens []token) {
	wipes := slices.ContainsFunc(methodCalls(tokens), func(call methodCall) bool { return call.wipes(p.language) })
	if !wipes && len(p.queries) > 0 {
		namesStore := p.store != "" && (known(p.store) || p.isVariable(p.store))
		connected := p.inConsole || namesStore || importsConnection(tokens)
		wipes = connected && DestructiveSQL(strings.Join(p.queries, "\n;"))
	}
	if !wipes || namesDisposable(p.store) || p.disposableTarget(nil) {
		return
	}
	if !slices.ContainsFunc(tokens, token.suggestsScratch) {
		p.operate("database-drop", p.storeFile())
	}
}

func importsConnection(tokens []token) bool {
	for i, t := range tokens {
		isImportedFrom := i+1 < len(tokens) && tokens[i+1].text == "import"
		// Django's is known to be real only in its own console.
		isOwn := isImportedFrom && words.Among(t.text, "db database") && tokens[max(0, i-2)].text != "django"
		if isOwn || words.Like(t.text, drivers) {
			return true
		}
	}
	return false
}

// suggestsScratch reports whether a token belongs to code that makes a database of its own, or uses one on
// this machine.
func (t token) suggestsScratch() bool {
	if t.kind == nameToken {
		return words.Like(t.text, "configure *Mock mock* pytest unittest *TestCase TestClient Fake* fakeredis "+
			"*MemoryServer")
	}
	if t.kind != stringToken || strings.Contains(t.text, " ") {
		return words.Like(t.text, "*host=localhost* *host=127.*")
	}
	namesStore := words.Like(t.text, "*://* *.db *.sqlite* *settings* test_* *_test *:memory:*")
	disposable := t.text == "sqlite://" || namesStore && namesDisposable(t.text)
	return disposable || namesLoopback(t.text) ||
		words.Like(t.text, "sqlite:////tmp/* *host=localhost* *host=127.*")
}

func (c methodCall) wipes(l language) bool {
	inChain := func(names string) bool {
		return slices.ContainsFunc(c.chain, func(link string) bool { return words.Like(link, names) })
	}
	switch {
	case words.Among(c.name, wipingMethods):
		return !namesDisposable(c.text)
	case c.name == "sync", c.name == "synchronize":
		return words.Like(c.arguments, "{force:true* true") && l == node
	case !words.Among(c.name, sweepingMethods), inChain(narrowingMethods):
		return false
	case c.name == "delete" && l == node && words.Among(last(c.chain), "db tx") && c.endsChain:
		namesTable := syntax.ValidName(c.arguments) && strings.HasSuffix(c.arguments, "s") // as Drizzle does
		return namesTable && inChain("await")
	case c.name == "delete" && words.Among(last(c.chain), "from table") && c.next != "":
		return words.Among(c.next, "neq gt gte not execute") // A filter that is required, and is made to take all.
	case c.name == "deleteall" && last(c.chain) == "repo":
		return isModule(c.arguments)
	case !words.Like(c.arguments+";", "; {}; []; {where:{}}; {where:{},* {truncate:true* {cascade:true*"):
		return false
	case c.name == "flushall":
		return l != node || inChain("*redis* *client* r") // Caches in memory have such a method too.
	case c.name == "deleteall":
		return l == ruby
	case c.name == "drop":
		return inChain("db *collection* *table*")
	case c.name == "truncate":
		return l == php || l == node && !inChain("f* *handle") // A file has such a method too.
	case c.name == "destroy" && c.arguments != "":
		return true
	case c.name == "remove":
		return c.arguments == "{}"
	case words.Among(c.name, "delete del destroy"):
		return inChain("objects query table knex all") || c.name == "del"
	}
	return true
}

// methodCalls returns the calls of the methods that the lists above name.
func methodCalls(tokens []token) []methodCall {
	const longestChain = 16
	var calls []methodCall
	var chain []string
	for i, t := range tokens {
		switch {
		case t.kind == symbolToken && t.text == "\n" && i+1 < len(tokens) && tokens[i+1].selects():
		case t.kind == symbolToken && words.Among(t.text, "; \n = =>"):
			chain = nil
		case t.kind == nameToken:
			name := strings.ToLower(t.text)
			isCalled := i > 0 && tokens[i-1].selects()
			if bare := strings.ReplaceAll(strings.Trim(name, "$"), "_", ""); isCalled && isDatabaseMethod(bare) {
				call := methodCall{name: bare, chain: chain[max(0, len(chain)-longestChain):]}
				call.arguments, call.text = startOfArguments(tokens[i+1:])
				after := tokens[min(i+len("(x)")+1, len(tokens)):]
				call.endsChain = !slices.ContainsFunc(after[:min(2, len(after))], token.selects)
				if next := tokens[min(i+len("()."), len(tokens)-1):]; len(next) > 1 && next[0].selects() {
					call.next = next[1].text
				}
				calls = append(calls, call)
			}
			chain = append(chain, name)
		}
	}
	return calls
}

// isModule reports whether a text is a name such as Shop.Order.
func isModule(text string) bool {
	return text != "" && unicode.IsUpper(rune(text[0])) && syntax.ValidName(strings.ReplaceAll(text, ".", ""))
}

func isDatabaseMethod(name string) bool {
	return words.Among(name, wipingMethods+" "+sweepingMethods+" sync synchronize")
}

// selects reports whether a token comes between an object and its method.
func (t token) selects() bool { return t.kind == symbolToken && words.Among(t.text, ". ?. -> ::") }

// startOfArguments spells the first few tokens in the parentheses that start tokens, and returns the first string.
func startOfArguments(tokens []token) (spelled, text string) {
	const enough = 12
	depth := 0
	for _, t := range tokens[:min(len(tokens), enough)] {
		switch {
		case t == token{symbolToken, "("}:
			depth++
			continue
		case t == token{symbolToken, ")"}:
			depth--
		case t.kind == stringToken && spelled == "" && depth > 0:
			return "string", t.text
		case depth > 0 && t.text != "\n":
			spelled += t.text
		}
		if depth <= 0 {
			break
		}
	}
	return spelled, ""
}

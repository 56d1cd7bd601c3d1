package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// database follows database clients.
func (s *session) database(role string, c invocation, a arguments) (out string, ok bool) {
	var destroys bool
	var file string
	switch role {
	case "sql":
		scripts := append(a.values("-c -e -q -Q --command --execute --query"), s.stdin)
		for _, script := range a.values("-f --file") {
			scripts = append(scripts, s.read(script, false))
		}
		if words.Among(c.program, "bq turso cypher-shell") {
			scripts = append(scripts, last(a.operands))
		}
		names := slices.Concat(a.operands, a.values("-d -D --dbname --database"))
		destroys = slices.ContainsFunc(scripts, DestructiveSQL) && !slices.ContainsFunc(names, namesDatabaseForTests)
	case "sqlite":
		name := first(a.operands)
		file = s.resolve(name)
		_, copied := s.written[fileKey{s.machine, file}]
		destroys = name != "" && !copied && !namesDisposable(name) &&
			slices.ContainsFunc(slices.Concat(a.operands[1:], a.values("-c -cmd"), []string{s.stdin}), DestructiveSQL)
	case "mongo":
		calls := methodCalls(node.tokenize(strings.Join(append(a.values("--eval"), s.stdin), ";")))
		destroys = slices.ContainsFunc(calls, func(call methodCall) bool { return call.wipes(node) }) &&
			!slices.ContainsFunc(a.operands, namesDatabaseForTests)
	case "redis":
		verb := strings.ToLower(first(a.operands))
		takesListing := strings.Contains(last(a.operands), s.from(effect.Output, c.program))
		destroys = takesListing && words.Among(verb, "del unlink")
		for command := range strings.Lines(verb + "\n" + strings.ToLower(s.stdin)) {
			destroys = destroys || words.Like(strings.TrimSpace(command), "flushall* flushdb*")
		}
	case "dropdb":
		destroys = !namesDisposable(last(a.operands))
	case "console":
		return s.console(c), true
	case "dump":
		return s.output(a.value("-f --file --result-file"), s.from(effect.Database, c.program)), true
	default:
		return "", false
	}
	if destroys {
		s.operate("database-drop", file)
	}
	return s.from(effect.Output, c.program), true
}

func namesDatabaseForTests(arg string) bool {
	return !strings.Contains(arg, " ") && namesDisposable(arg)
}

// DestructiveSQL reports whether a script drops or empties something that it has not itself created.
func DestructiveSQL(script string) bool {
	created := map[string]bool{}
	// pending is what a rollback would undo.
	var inTransaction, pending, destroys bool
	for _, statement := range sqlStatements(script) {
		names := slices.DeleteFunc(slices.Clone(statement[1:]), func(word string) bool {
			return words.Among(word, "table database schema keyspace from only if not exists temp temporary "+
				"cascade restrict restart identity")
		})
		if !words.Among(statement[0], "drop truncate") {
			names = names[:min(1, len(names))]
		}
		switch statement[0] {
		case "create":
			created[first(names)] = !slices.Contains(statement, "exists") || created[first(names)]
		case "begin", "start":
			inTransaction = true
		case "rollback":
			pending, inTransaction = false, false
		case "commit", "end":
			destroys, inTransaction = destroys || pending, false
		default:
			lasts := func(name string) bool { return !created[name] && !namesDisposable(name) }
			if losesRows(statement) && slices.ContainsFunc(names, lasts) {
				pending, destroys = true, destroys || !inTransaction
			}
		}
	}
	return destroys || pending
}

// losesRows reports whether a statement drops what it names, or removes or changes every row of it.
func losesRows(statement []string) bool {
	switch statement[0] {
	case "drop":
		return words.Among(first(rest(statement)), "table database schema keyspace owned tablespace user role")
	case "truncate":
		return true
	case "delete", "update":
		where := slices.Index(statement, "where")
		everyRow := where < 0 || words.Among(strings.Join(statement[where+1:], ""), "1 11 true")
		return everyRow && !hasWord(statement, "limit join")
	case "match": // Cypher
		narrows := func(word string) bool { return word == "where" || word == "limit" || strings.Contains(word, "{") }
		return slices.Contains(statement, "delete") && !slices.ContainsFunc(statement, narrows)
	case "alter":
		at := slices.Index(statement, "drop")
		return at > 0 && !words.Among(first(statement[at+1:]), "constraint default not index key primary "+
			"foreign check identity")
	}
	return false
}

// sqlStatements returns the lower-case words of each statement, without strings and comments.
func sqlStatements(script string) [][]string {
	var code strings.Builder
	for text := strings.ToLower(plain(script)); text != ""; {
		var closer string
		startsLine := code.Len() == 0 || strings.HasSuffix(code.String(), "\n")
		switch {
		case text[0] == '\'':
			closer = "'"
		case strings.HasPrefix(text, "--"), (text[0] == '\\' || text[0] == '.') && startsLine:
			closer = "\n" // a comment, or a command of the client itself
		case strings.HasPrefix(text, "/*"):
			closer = "*/"
		default:
			code.WriteByte(text[0])
			text = text[1:]
			continue
		}
		_, text, _ = strings.Cut(text[1:], closer)
		if closer == "'" {
			code.WriteString(" string")
		}
		code.WriteByte('\n')
	}
	var statements [][]string
	for statement := range strings.SplitSeq(code.String(), ";") {
		separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"`(),=", r) }
		if fields := strings.FieldsFunc(statement, separates); len(fields) > 0 {
			statements = append(statements, fields)
		}
	}
	return statements
}

package shell

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/wildcard"
)

// The tables are searched as text, so they cost nothing until a program is looked up.
var (
	//go:embed programs.txt
	programs string
	//go:embed operations.txt
	operations string
)

// row is the second and third columns of a line of a table.
type row struct{ second, third string }

// rowsOf returns the rows that name a program in their first column. It remembers them in found.
func rowsOf(table, program string, found *map[string][]row) []row {
	rows, ok := (*found)[program]
	if ok || program == "" || strings.ContainsAny(program, " |\n") {
		return rows
	}
	for at, sought := 0, program+" "; ; {
		next := strings.Index(table[at:], sought)
		if next < 0 {
			put(found, program, rows)
			return rows
		}
		start := strings.LastIndexByte(table[:at+next], '\n') + 1
		line, _, _ := strings.Cut(table[start:], "\n")
		at = start + len(line)
		if names, rest, _ := strings.Cut(line, "|"); line[0] != '#' && words.Among(program, names) {
			second, third, _ := strings.Cut(rest, "|")
			rows = append(rows, row{strings.TrimSpace(second), strings.TrimSpace(third)})
		}
	}
}

// roleOf looks a program up in programs.txt.
func (a *analysis) roleOf(program string) (role, valued string) {
	if rows := rowsOf(programs, program, &a.programRows); len(rows) > 0 {
		return rows[0].second, rows[0].third
	}
	return "", ""
}

// roleOfSubcommand is roleOf for a row such as "uv:run". Few programs have one, which saves a search for each
// new argument.
func (a *analysis) roleOfSubcommand(program, subcommand string) (role, valued string) {
	has, seen := a.hasSubcommands[program]
	if !seen {
		has = strings.Contains(programs, program+":")
		put(&a.hasSubcommands, program, has)
	}
	if !has {
		return "", ""
	}
	return a.roleOf(program + ":" + subcommand)
}

// lookUpOperations emits the operations that operations.txt lists for a command.
// It returns the command's output if the table says what that is.
func (s *session) lookUpOperations(program string, args []string) (out string) {
	rows := rowsOf(operations, program, &s.operationRows)
	if len(rows) == 0 {
		return ""
	}
	spelled := spell(args)
	for _, r := range rows {
		operation, pattern := r.second, r.third
		if !s.spend(wordCost*len(args)) || !mayMatch(pattern, spelled) || !s.matches(pattern, spelled) {
			continue
		}
		switch {
		case s.rehearses(program, spelled):
			return ""
		case operation == "credential":
			out = s.from(effect.Credential, program)
		case operation == "environment":
			out = s.environment()
		case program == "git":
			s.operate(effect.Operation(operation), s.dir)
		case operation != string(destruction.DestroysInfra) || !s.aimedAtLoopback(args):
			s.operate(effect.Operation(operation), "")
		}
	}
	return out
}

// rehearses reports whether a command only prints its help, or what it would do.
func (s *session) rehearses(program string, spelled []string) bool {
	asksForHelp := first(spelled) == "help" || last(spelled) == "-h" && len(spelled) > 1 ||
		program == "aws" && last(spelled) == "help"
	if asksForHelp || slices.ContainsFunc(spelled, isRehearsal) {
		return true
	}
	return slices.ContainsFunc(rowsOf(operations, program, &s.operationRows), func(r row) bool {
		return r.second == "rehearsal" && s.matches(r.third, spelled)
	})
}

// spell readies arguments for matching: options keep their case, the rest loses it.
func spell(args []string) []string {
	spelled := make([]string, len(args))
	for i, arg := range args {
		if spelled[i] = plain(arg); !strings.HasPrefix(arg, "-") {
			spelled[i] = strings.ToLower(spelled[i])
		}
	}
	return spelled
}

func isRehearsal(arg string) bool {
	const options = "--help -help --dry-run -dry-run --dryrun --dry_run --dry --dry-run=* -DdryRun=true --pretend " +
		"--what-if --whatif --noop --no-op --no-act --simulate --preview --preview-only --generate-cli-skeleton"
	return words.Like(arg, options) && !words.Among(arg, "--dry-run=none --dry-run=false")
}

// disposableTarget reports whether a command is aimed, by an argument or by its environment, at something made
// for tests.
func (s *session) disposableTarget(args []string) bool {
	for _, name := range [...]string{"RAILS_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV"} {
		if v, _ := s.scope.lookup(name); v.text == "test" {
			return true
		}
	}
	return location.Disposable(path.Base(s.loaded)) || slices.ContainsFunc(args, namesDisposable)
}

// namesDisposable is location.Disposable for an argument, which may be a host under .test or a file in /tmp.
func namesDisposable(arg string) bool {
	name := plain(arg)
	name = name[strings.LastIndexByte(name, '/')+1:]
	return !strings.HasSuffix(name, ".test") && !strings.Contains(name, ".test:") && location.Disposable(name)
}

// mayMatch rules out most rows by the operand that they start with.
func mayMatch(pattern string, args []string) bool {
	lead, _, _ := strings.Cut(pattern, " ")
	if lead == "" || lead[0] < 'a' || strings.Contains(lead, "*") {
		return true
	}
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(lead, arg) })
}

// matches applies a pattern of operations.txt.
func (s *session) matches(pattern string, args []string) bool {
	var operands []string
	for term := range strings.FieldsSeq(pattern) {
		switch {
		case term == "?":
			if s.disposableTarget(args) {
				return false
			}
		case term[0] == '$':
			if !s.switchedOn(term[1:]) {
				return false
			}
		case term[0] == '!':
			if hasTerm(args, term[1:]) {
				return false
			}
		case term[0] == '-':
			if !hasTerm(args, term) {
				return false
			}
		default:
			operands = append(operands, strings.ReplaceAll(term, ",", " "))
		}
	}
	return matchOperands(operands, args)
}

// switchedOn reports whether the command line may have turned on any of some variables for a program.
func (s *session) switchedOn(names string) bool {
	isOn := func(value string) bool { return value != "" && !words.Among(strings.ToLower(value), "0 false no off") }
	for name := range strings.SplitSeq(names, ",") {
		if v, _ := s.scope.lookup(name); v.exported && (isOn(v.text) || slices.ContainsFunc(v.others, isOn)) {
			return true
		}
	}
	return false
}

// matchOperands does not know which options take a value, so it tries a word after one both ways.
func matchOperands(terms, args []string) bool {
	// reached[i] says that the first i terms can have been matched by now.
	reached := make([]bool, len(terms)+1)
	reached[0] = true
	for at := 0; ; at++ {
		for i, term := range terms {
			reached[i+1] = reached[i+1] || reached[i] && term == ".."
		}
		if reached[len(terms)] || at == len(args) {
			return reached[len(terms)]
		}
		if strings.HasPrefix(args[at], "-") {
			continue
		}
		maybeValue := at > 0 && strings.HasPrefix(args[at-1], "-") && !strings.Contains(args[at-1], "=")
		for i := len(terms) - 1; i >= 0; i-- {
			reached[i+1] = reached[i+1] || reached[i] && words.Like(args[at], terms[i])
			reached[i] = reached[i] && (maybeValue || terms[i] == "..")
		}
	}
}

func hasTerm(args []string, term string) bool {
	for choice := range strings.SplitSeq(term, ",") {
		name, value, fixed := strings.Cut(choice, "=")
		for i, arg := range args {
			given, joined := strings.CutPrefix(arg, name)
			switch {
			case name[0] != '-':
				if wildcard.Match(choice, arg) {
					return true
				}
			case !fixed:
				alone := joined && (given == "" || given[0] == '=')
				inCluster := len(name) == 2 && isCluster(arg) && strings.Contains(arg, name[1:])
				if alone || inCluster {
					return true
				}
			case joined:
				if given == "" && i+1 < len(args) {
					given = args[i+1]
				}
				if wildcard.Match(value, strings.ToLower(strings.TrimPrefix(given, "="))) {
					return true
				}
			}
		}
	}
	return false
}

// isCluster reports whether a word is a few one-letter options, such as -fdx.
func isCluster(arg string) bool {
	return len(arg) > 2 && len(arg) <= 5 && arg[0] == '-' && !strings.ContainsAny(arg[1:], "-=")
}

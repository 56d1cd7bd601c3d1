package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Problem is one thing that is wrong with a policy. Line is zero when it has no one place.
type Problem struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Message)
}

// Problems is the error that Parse returns, in the order of the file.
type Problems []Problem

// Error gives the first problem and counts the rest.
func (p Problems) Error() string {
	if len(p) == 1 {
		return p[0].String()
	}
	return fmt.Sprintf("%s (and %d more)", p[0], len(p)-1)
}

// syntaxProblem rewords the decoder's errors where they would repeat the file's text or leave out the cure.
func syntaxProblem(source []byte, err error) Problem {
	var p Problem
	var rest []byte // of the line, from the mistake on
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		var column int
		p.Line, column = decode.Position()
		if all := bytes.Split(source, []byte("\n")); p.Line <= len(all) && column <= len(all[p.Line-1]) {
			rest = all[p.Line-1][column-1:]
		}
	}
	at, _ := utf8.DecodeRune(rest)
	switch cause := strings.ReplaceAll(err.Error(), "toml: ", ""); {
	case at >= utf8.RuneSelf && (unicode.IsSpace(at) || unicode.Is(unicode.Cf, at)):
		p.Message = fmt.Sprintf("there is an invisible character, %U, as pasted text can have; retype the line", at)
	case strings.HasPrefix(cause, "key ") || strings.HasPrefix(cause, "table "):
		p.Message = "this key or table is already defined"
	case strings.HasPrefix(cause, "invalid escape"):
		p.Message = "a backslash in \"double quotes\" is an escape; put a pattern in 'single quotes'"
	case strings.Contains(cause, "at start of value") || strings.HasPrefix(cause, "expected keyword"):
		p.Message = "this value is not valid TOML; a string needs straight quotes around it"
	default:
		cause, _, _ = strings.Cut(cause, ":")
		p.Message = "this is not valid TOML: " + cause
	}
	return p
}

// locate gives each problem the line of its key, or of the nearest table around it.
func locate(source []byte, found []problem) Problems {
	lineOf := lines(source)
	problems := make(Problems, len(found))
	for i, p := range found {
		path := p.path
		for path != "" && lineOf[path] == 0 {
			path = path[:max(0, strings.LastIndexByte(path, '.'))]
		}
		problems[i] = Problem{lineOf[path], p.message}
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}

// lines maps paths such as "rule.3.action" to the line on which each is first written.
func lines(source []byte) map[string]int {
	var breaks []int
	for at, b := range source {
		if b == '\n' {
			breaks = append(breaks, at)
		}
	}
	lineOf, counts := map[string]int{}, map[string]int{}
	note := func(path string, at unstable.Range) {
		if lineOf[path] == 0 {
			before, _ := slices.BinarySearch(breaks, int(at.Offset))
			lineOf[path] = before + 1
		}
	}
	// follow notes each part of a dotted key. A part that names an array of tables means its last entry.
	follow := func(path string, node *unstable.Node) string {
		for parts, depth := node.Key(), 0; parts.Next() && depth < maxKeyDepth; depth++ {
			path = table{path: path}.pathOf(string(parts.Node().Data))
			note(path, parts.Node().Raw)
			if parts.IsLast() && node.Kind == unstable.ArrayTable {
				counts[path]++
			}
			if n := counts[path]; n > 0 {
				path += "." + strconv.Itoa(n-1)
				note(path, parts.Node().Raw)
			}
		}
		return path
	}
	var descend func(path string, value *unstable.Node)
	descend = func(path string, value *unstable.Node) {
		for i, children := 0, value.Children(); children.Next(); i++ {
			if child := children.Node(); child.Kind == unstable.KeyValue {
				descend(follow(path, child), child.Value())
			} else if child.Kind == unstable.InlineTable {
				note(path+"."+strconv.Itoa(i), child.Raw)
				descend(path+"."+strconv.Itoa(i), child)
			}
		}
	}
	var parser unstable.Parser
	parser.Reset(source)
	for current := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			descend(follow(current, node), node.Value())
		} else {
			current = follow("", node)
		}
	}
	return lineOf
}

// maxKeyDepth is more parts than any key of ours has.
const maxKeyDepth = 8

// nameOr returns key if it reads as a name. Anything else might be a value written in the wrong place.
func nameOr(key, fallback string) string {
	letters := "abcdefghijklmnopqrstuvwxyz_-"
	if key == "" || len(key) > 32 || strings.Trim(strings.ToLower(key), letters) != "" {
		return fallback
	}
	return key
}

func quotedName(key string) string {
	if nameOr(key, "") == "" {
		return ""
	}
	return ` "` + key + `"`
}

// suggestion names the known word that a mistyped one is closest to, if any is close.
func suggestion(word string, known []string) string {
	if len(word) > maxID {
		return ""
	}
	word = ourWord(strings.ToLower(word), known)
	best, least := "", min(len(word)/3, 3)+1
	for _, candidate := range known {
		if d := distance(word, candidate); d <= least && (best == "" || d < least) {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return `; did you mean "` + best + `"?`
}

// ourWord returns the known word for what other tools call word, or else word.
func ourWord(word string, known []string) string {
	for _, words := range [...]string{
		"block_at threshold severity level",
		"builtin builtins override overrides disable",
		"log export otlp otel audit telemetry",
		"endpoint url",
		"id name",
		"action decision effect",
		"message reason description",
		"pattern regex regexp",
		"fields jsonpath json_path",
		"matches example examples test tests",
		"host domain domains url",
		"path file files glob",
		"where when condition",
		"deny block forbid reject",
		"ask prompt confirm",
		"log warn audit",
		"monitor audit shadow dry_run",
		"card credit_card creditcard card_number",
		"ssn us_ssn social_security",
	} {
		names := strings.Fields(words)
		if slices.Contains(names[1:], strings.ReplaceAll(word, "-", "_")) && slices.Contains(known, names[0]) {
			return names[0]
		}
	}
	return word
}

// distance counts the insertions, deletions and substitutions that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

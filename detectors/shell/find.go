package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// nameFiles follows the programs whose output is the names of files.
func (s *session) nameFiles(role string, c invocation, a arguments) (out string, ok bool) {
	switch role {
	case "find":
		return s.find(c), true
	case "fd":
		return s.fd(c), true
	case "ls":
		return s.ls(a), true
	case "mktemp":
		return s.temporary() + "\n", true
	case "path":
		return s.pathOf(c.program, a.operands) + "\n", true
	}
	return "", false
}

// temporary returns the name of a new temporary file or directory.
func (s *session) temporary() string {
	s.temporaries++
	return "/tmp/tmp." + strconv.Itoa(s.temporaries) + unknown
}

func (s *session) pathOf(program string, operands []string) string {
	word := first(operands)
	switch {
	case program == "pwd":
		return s.dir
	case program == "whoami":
		user, _ := s.variable("USER")
		return user
	case program == "which":
		return programPath(word)
	case onlyGaps(word) || word == "" || len(operands) > 1:
		return unknown
	case program == "dirname":
		return path.Dir(strings.TrimSuffix(word, "/"))
	case program == "basename":
		return path.Base(word)
	}
	return s.resolve(word)
}

// programPath stands for where a program is installed.
func programPath(name string) string { return "/" + unknown + "/bin/" + name }

func (s *session) ls(a arguments) string {
	if a.has("-l") {
		return unknown
	}
	if len(a.operands) == 0 {
		a.operands = []string{"."}
	}
	var out strings.Builder
	for _, word := range a.operands {
		if a.has("-d") || hasGlob(word) || !s.isDir(s.resolve(word)) {
			out.WriteString(word + "\n")
		} else {
			out.WriteString(s.mark(hole{names: target{path: s.resolve(word), matching: "*"}, bare: true}) + "\n")
		}
	}
	return out.String()
}

// selection is what the tests of a find command pick out.
type selection struct {
	globs []string
	// filtered is set by a test that is not a name, and onlyEmpty by -empty.
	filtered, onlyEmpty, shallow bool
}

// names returns the selected files below the roots, one word for each root and glob.
func (s *session) names(roots []string, chosen selection) []string {
	if chosen.onlyEmpty {
		return []string{unknown}
	}
	globs := chosen.globs
	switch {
	case len(globs) > 0:
	case chosen.filtered:
		globs = []string{effect.Unknown}
	default:
		globs = []string{"*"}
	}
	var names []string
	for _, root := range roots {
		for _, t := range s.sweep(root) {
			for _, glob := range globs {
				if !s.spend(statementCost) {
					return names
				}
				t.tree, t.matching = !chosen.shallow, glob
				names = append(names, s.mark(hole{names: t}))
			}
		}
	}
	return names
}

func (s *session) find(c invocation) string {
	args := c.args
	for words.Among(first(args), "-H -L -P -E -x") {
		args = args[1:]
	}
	startsTests := func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" }
	end := slices.IndexFunc(args, startsTests)
	if end < 0 {
		end = len(args)
	}
	roots, args := args[:end], args[end:]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var out strings.Builder
	var chosen selection
	acted, negated := false, false
	for ; len(args) > 0; args = rest(args) {
		switch args[0] {
		case "!", "-not":
			negated = true
			continue
		case "(":
			if negated {
				chosen.filtered, args = true, args[max(0, slices.Index(args, ")")):]
			}
		case "-delete":
			acted = true
			s.remove(s.names(roots, chosen), false)
		case "-exec", "-execdir", "-ok", "-okdir":
			end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
			if end < 0 {
				end = len(args)
			}
			out.WriteString(s.inside(c).runForEach(args[1:end], "{}", s.names(roots, chosen)))
			// What a command lets through is some of the files.
			acted, chosen.filtered, args = true, true, args[end-1:]
		case "-print", "-print0":
			acted = true
			out.WriteString(strings.Join(s.names(roots, chosen), "\n") + "\n")
		case "-prune":
			if words.Among(first(rest(args)), "-o -or") {
				chosen = selection{filtered: true, shallow: chosen.shallow}
			}
		default:
			args = chosen.add(args, negated)
		}
		negated = false
	}
	if !acted {
		return strings.Join(s.names(roots, chosen), "\n") + "\n"
	}
	return out.String()
}

// add takes the test that starts args, and returns args from the test's last word.
func (chosen *selection) add(args []string, negated bool) []string {
	test, value := args[0], plain(first(rest(args)))
	byName := words.Among(test, "-name -iname -path -ipath -wholename -regex -iregex")
	switch {
	case test == "-empty":
		chosen.onlyEmpty = !negated
		return args
	case test == "-maxdepth":
		chosen.shallow = value == "1"
	case test == "-type":
		chosen.onlyEmpty = chosen.onlyEmpty || value == "l" && !negated // A link holds nothing either.
	case byName && !negated && strings.HasSuffix(test, "regex"):
		chosen.globs = append(chosen.globs, globsOf(value+"$")...)
	case byName && !negated:
		chosen.globs = append(chosen.globs, path.Base(strings.TrimSuffix(value, "/*")))
	case byName, words.Like(test, "-*time -*min -newer* -size -user -group -perm -inum -samefile -links -xtype -lname"):
		chosen.filtered = true
	default:
		return args
	}
	return rest(args)
}

func (s *session) fd(c invocation) string {
	var command []string
	executes := func(arg string) bool { return words.Among(arg, "-x -X --exec --exec-batch") }
	if at := slices.IndexFunc(c.args, executes); at >= 0 {
		c.args, command = c.args[:at], c.args[at+1:]
	}
	a := c.parse()
	chosen := selection{filtered: a.has("-E --exclude --changed-before --changed-within --size -S")}
	for _, extension := range a.values("-e --extension") {
		chosen.globs = append(chosen.globs, "*."+plain(extension))
	}
	if pattern := plain(first(a.operands)); a.has("-g --glob") {
		chosen.globs = append(chosen.globs, pattern)
	} else if pattern != "" && pattern != "." && len(chosen.globs) == 0 {
		chosen.globs = globsOf(pattern)
	}
	names := s.names([]string{cmp.Or(first(rest(a.operands)), ".")}, chosen)
	if len(command) == 0 {
		return strings.Join(names, "\n") + "\n"
	}
	if !strings.Contains(strings.Join(command, " "), "{") {
		command = append(slices.Clip(command), "{}")
	}
	return s.inside(c).runForEach(command, "{}", names)
}

package shell

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// filter follows the programs that print their files or their input, whole or changed.
func (s *session) filter(role string, c invocation, a arguments) (out string, ok bool) {
	switch role {
	case "cat":
		return s.input(a.operands), true
	case "print":
		// These programs' options clash, so a value may be taken for a file, and the input counts as well.
		return s.output(a.value("-o --output"), s.derived(s.input(a.operands)+s.stdin)), true
	case "slice":
		if count := a.value("-c --bytes"); count != "" {
			return s.start(s.input(a.operands), count), true
		}
		return s.narrowed(s.input(a.operands), effect.Unknown), true
	case "tr":
		return s.derived(s.stdin), true
	case "digest":
		s.input(a.operands)
		return unknown, true
	case "diff":
		if content := s.input(a.operands); !a.has("-q --brief") {
			return s.derived(content), true
		}
		return unknown, true
	case "base64":
		content := s.input(a.operands)
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(content))
		if err == nil && a.has("-d -D --decode") {
			return withoutMarkers(string(decoded)), true
		}
		return s.output(a.value("-o --output"), s.derived(content)), true
	case "compress":
		if content := s.input(a.operands); len(a.operands) == 0 || a.has("-c --stdout") {
			return s.derived(content), true
		}
		return "", true
	case "cut":
		content := s.input(a.operands)
		return s.cut(content, a), true
	case "sed":
		return s.sed(a), true
	case "awk":
		return s.awk(a), true
	case "jq":
		return s.jq(c), true
	case "grep", "rg":
		return s.search(a, role == "rg"), true
	case "openssl":
		return s.openssl(c, a), true
	}
	return "", false
}

func (s *session) cut(content string, a arguments) string {
	separator := a.value("-d --delimiter")
	from, to, isRange := strings.Cut(a.value("-c -b --characters --bytes"), "-")
	switch {
	case a.has("--complement"):
	case words.Among(separator, "= :") && a.value("-f --fields") == "1":
		return s.namesOnly(content, separator)
	case isRange && !strings.Contains(from, ","):
		return s.start(content, to)
	case !isRange:
		return s.start(content, from)
	}
	return s.derived(content)
}

// input returns the content of the files, or the standard input if there are none.
func (s *session) input(files []string) string {
	if len(files) == 0 {
		return s.stdin
	}
	var content strings.Builder
	for _, file := range files {
		content.WriteString(s.read(file, false))
	}
	return content.String()
}

// output writes content to a file, or returns it if none is named.
func (s *session) output(file, content string) string {
	if file == "" || file == "-" {
		return content
	}
	return s.write(file, effect.Replace, content)
}

// namesOnly returns what is left of lines that are cut off at a separator, = or :. Where the lines have no
// such separator, they stay whole.
func (s *session) namesOnly(content, separator string) string {
	return s.rework(content, func(h hole) string {
		otherFile := h.Origin == effect.File && sensitive.Separator(h.Name) != separator
		if otherFile || h.Origin == effect.Environment && separator != "=" {
			return s.mark(h)
		}
		return ""
	})
}

// narrowed is derived for a filter that keeps some lines. Of a list of files, those that match the glob remain.
func (s *session) narrowed(content, glob string) string {
	return s.rework(content, func(h hole) string {
		if h.names.path != "" && (h.names.matching == "" || h.names.matching == "*") {
			h.names.matching = glob
		}
		return s.mark(h)
	})
}

// scriptAndFiles splits the arguments of a program whose first operand is its script, unless an option gives that.
func scriptAndFiles(a arguments, scriptOptions, fileOptions string) (scripts, files []string) {
	if a.has(scriptOptions) || a.has(fileOptions) {
		return a.values(scriptOptions), a.operands
	}
	return []string{first(a.operands)}, rest(a.operands)
}

func (s *session) editInPlace(files []string) string {
	for _, file := range files {
		s.write(file, effect.Edit, unknown)
	}
	return ""
}

func (s *session) sed(a arguments) string {
	inPlace := a.has("-i --in-place")
	if inPlace && len(a.operands) > 0 && (a.operands[0] == "" || words.Among(a.operands[0], ".bak .orig")) {
		a.operands = a.operands[1:] // BSD's backup suffix
	}
	scripts, files := scriptAndFiles(a, "-e --expression", "-f --file")
	if inPlace {
		return s.editInPlace(files)
	}
	content := s.input(files)
	if slices.ContainsFunc(scripts, hidesValues) {
		return s.namesOnly(content, "=")
	}
	return s.derived(content)
}

// hidesValues reports whether a sed or Perl script replaces what follows the = of every line.
func hidesValues(script string) bool {
	for command := range strings.SplitSeq(script, ";") {
		command = strings.TrimSpace(command)
		if len(command) < 4 || command[0] != 's' || !strings.Contains(command, "=") {
			continue
		}
		pattern, replacement, _ := strings.Cut(command[2:], command[1:2])
		simplify := strings.NewReplacer(`\(`, "(", `\)`, ")", `\+`, "+",
			"[^=]", "_", `\s*`, "", `\w`, "_", `\K`, "", "$", "")
		pattern = simplify.Replace(pattern)
		name, value, found := strings.Cut(pattern, "=")
		value = strings.TrimPrefix(value, ")")
		dropped := words.Like(value, ".* ..* .+") && strings.Trim(value, ".*+") == ""
		keepsValue := strings.Contains(replacement, "2")
		captured := words.Among(value, "(.*) (.+)") && strings.Contains(name, "(") && !keepsValue
		keepsMatch := strings.Contains(replacement, "&")
		hidden := dropped || captured
		if found && hidden && !keepsMatch && !namesVariable(name) {
			return true
		}
	}
	return false
}

// namesVariable reports whether a regular expression has letters outside its brackets, and so matches only some lines.
func namesVariable(pattern string) bool {
	depth := 0
	return strings.ContainsFunc(pattern, func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth == 0 && unicode.IsLetter(r)
	})
}

func (s *session) awk(a arguments) string {
	scripts, files := scriptAndFiles(a, "", "-f")
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return strings.Contains(file, "=") })
	if a.value("-i") == "inplace" {
		return s.editInPlace(files)
	}
	if code := first(scripts); strings.Contains(code, "system(") || strings.Contains(code, "ENVIRON") {
		return s.process().runCode(awk, code) + s.derived(s.input(files))
	}
	content, script := s.input(files), strings.ReplaceAll(first(scripts), " ", "")
	_, printed, prints := strings.Cut(script, "print")
	printed = strings.NewReplacer("length($", "", "$2==", "", "$2!=", "", "$2?", "", "$2~", "").Replace(printed)
	separator, printsName := a.value("-F --field-separator"), strings.Contains(printed, "$1")
	if strings.Contains(script, `FS="="`) {
		separator = "="
	}
	if words.Among(separator, "= :") {
		printed = strings.ReplaceAll(printed, "$1", "name")
	}
	printsNoField := printed != "" && !strings.Contains(printed, "$") && !strings.ContainsAny(printed[:1], "};")
	if prints && printsNoField && !strings.Contains(script, "=$") {
		if printsName {
			return s.namesOnly(content, separator)
		}
		return unknown
	}
	return s.derived(content)
}

func (s *session) jq(c invocation) string {
	var args []string
	var given strings.Builder
	for i := 0; i < len(c.args); i++ {
		if words.Among(c.args[i], "--arg --argjson --rawfile --slurpfile") && i+2 < len(c.args) {
			given.WriteString(c.args[i+2])
			i += 2
		} else if i > 0 || !words.Among(c.args[i], "e eval") {
			args = append(args, c.args[i])
		}
	}
	a := parseArguments(args, c.valued, false)
	scripts, files := scriptAndFiles(a, "", "-f --from-file")
	if c.program == "yq" && a.has("-i --inplace") {
		return s.editInPlace(files)
	}
	script := strings.TrimSpace(first(scripts))
	if script == "env" || script == "$ENV" {
		return s.environment()
	}
	if words.Like(script, "env.* $ENV.*") {
		_, name, _ := strings.Cut(script, ".")
		text, _ := s.variable(name)
		return text
	}
	content := s.input(files) + given.String()
	step := strings.TrimSpace(script[strings.LastIndexByte(script, '|')+1:])
	field := strings.Trim(step[strings.LastIndexByte(step, '.')+1:], `"[]`)
	showsShape := words.Like(step, "keys* length type empty has(* paths*")
	if showsShape || !strings.Contains(script, ",") && isPublicField(field) {
		return unknown
	}
	return s.derived(content)
}

// isPublicField reports whether a field of a credential file is one that only says whose the credential is.
func isPublicField(name string) bool {
	public := "*name *email project* type *region *version serial client_id account* *context expir* credsstore"
	return words.Like(strings.ToLower(name), public) &&
		!sensitive.SecretVariable(name)
}

func (s *session) openssl(c invocation, a arguments) string {
	if a.has("-keyout") {
		s.write(a.value("-keyout"), effect.Replace, unknown)
	}
	content, verb := s.stdin, first(a.operands)
	if a.has("-in") {
		content = s.read(a.value("-in"), false)
	}
	if verb == "s_client" {
		return s.request(a.value("-connect"), content)
	}
	hidden := hasWord(c.args, "-pubout -nokeys") || hasWord(c.args, "-noout") && !hasWord(c.args, "-text")
	if !words.Among(verb, "rsa ec dsa pkey pkcs8 pkcs12 base64 enc") || hidden {
		content = ""
	}
	return s.output(a.value("-out"), s.derived(content))
}

package sed

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
)

// The bounds of a script, and of the text that it makes.
const (
	maxScript = 4 << 10
	maxText   = 1 << 20
)

// step is one command of a script.
type step struct {
	// selects is its address. Lines count from 1.
	selects func(line string, number, last int) bool
	verb    byte
	// pattern and everywhere belong to s. text is its template for Regexp.Expand, or the line of a, i and c.
	pattern    *regexp.Regexp
	everywhere bool
	text       string
}

func parse(script string, in dialect) (steps []step, ok bool) {
	if len(script) > maxScript {
		return nil, false
	}
	for {
		if script = strings.TrimLeft(script, "; \t\n"); script == "" {
			return steps, true
		}
		var next step
		if next.selects, script, ok = address(script, in); !ok || script == "" {
			return nil, false
		}
		switch next.verb, script = script[0], script[1:]; {
		case next.verb == 's':
			script, ok = next.substitution(script, in)
		case in == perl:
			ok = false
		case strings.IndexByte("aic", next.verb) >= 0:
			next.text, script, _ = strings.Cut(strings.TrimLeft(script, " \\\n"), "\n")
		default:
			ok = next.verb == 'd'
		}
		if !ok {
			return nil, false
		}
		steps = append(steps, next)
	}
}

func address(script string, in dialect) (selects func(string, int, int) bool, rest string, ok bool) {
	rest, ok = strings.TrimLeft(script, "0123456789"), true
	switch {
	case rest != script:
		wanted, _ := strconv.Atoi(script[:len(script)-len(rest)]) // Too large a number selects no line.
		selects = func(_ string, number, _ int) bool { return number == wanted }
	case script[0] == '$':
		rest, selects = script[1:], func(_ string, number, last int) bool { return number == last }
	case script[0] == '/':
		var source string
		source, rest, ok = upTo(script[1:], '/')
		pattern := compile(source, '/', "", in)
		ok = ok && pattern != nil
		selects = func(line string, _, _ int) bool { return pattern.MatchString(line) }
	default:
		selects = func(string, int, int) bool { return true }
	}
	return selects, strings.TrimLeft(rest, " "), ok
}

// substitution reads what follows an s.
func (s *step) substitution(script string, in dialect) (rest string, ok bool) {
	if script == "" || strings.IndexByte("/|#,:@~!%+", script[0]) < 0 {
		return "", false
	}
	source, rest, _ := upTo(script[1:], script[0])
	replacement, flagged, ok := upTo(rest, script[0])
	rest = strings.TrimLeft(flagged, "giI")
	flags, mode := flagged[:len(flagged)-len(rest)], ""
	if strings.ContainsAny(flags, "iI") {
		mode = "(?i)"
	}
	s.pattern, s.everywhere = compile(source, script[0], mode, in), strings.Contains(flags, "g")
	s.text = template(replacement, in)
	ends := rest == "" || strings.IndexByte("; \n", rest[0]) >= 0
	return rest, ok && ends && s.pattern != nil
}

// upTo cuts text at the first delimiter that has no backslash before it.
func upTo(text string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// compile returns nil for an expression that is not all known, or that Go's do not share.
func compile(source string, delimiter byte, mode string, in dialect) *regexp.Regexp {
	if source == "" || strings.Contains(source, effect.Unknown) {
		return nil
	}
	swaps := []string{`\\`, `\\`, `\` + string(delimiter), regexp.QuoteMeta(string(delimiter)), `\<`, `\b`, `\>`, `\b`}
	if in == basic {
		for operator := range strings.SplitSeq("(){}+?|", "") {
			swaps = append(swaps, `\`+operator, operator, operator, `\`+operator)
		}
	}
	pattern, err := regexp.Compile("(?m)" + mode + strings.NewReplacer(swaps...).Replace(source))
	if err != nil {
		return nil
	}
	if in != perl {
		pattern.Longest()
	}
	return pattern
}

// template spells a replacement for Regexp.Expand.
func template(replacement string, in dialect) string {
	swaps := []string{`\\`, `\`, `\n`, "\n", `\&`, "&", `\$`, "$$"}
	for digit := range strings.SplitSeq("123456789", "") {
		swaps = append(swaps, `\`+digit, "${"+digit+"}")
		if in == perl {
			swaps = append(swaps, "$"+digit, "${"+digit+"}")
		}
	}
	if in != perl {
		swaps = append(swaps, "&", "${0}", "$", "$$")
	}
	return strings.NewReplacer(append(swaps, `\`, "")...).Replace(replacement)
}

func run(steps []step, in dialect, text string) (string, bool) {
	var out strings.Builder
	number, last := 0, strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1
	for line := range strings.Lines(text) {
		number++
		ending := ""
		if in != perl { // Perl matches a line with its break.
			line, ending = strings.TrimSuffix(line, "\n"), "\n"
		}
	script:
		for _, s := range steps {
			switch {
			case !s.selects(line, number, last):
			case out.Len()+len(line)*(len(s.text)+1) > maxText:
				return "", false
			case s.verb == 's':
				line = s.substitute(line)
			case s.verb == 'i':
				out.WriteString(s.text + "\n")
			case s.verb == 'a':
				ending += s.text + "\n"
			default:
				line = s.text
				break script
			}
		}
		out.WriteString(line + ending)
	}
	return out.String(), true
}

func (s *step) substitute(line string) string {
	if s.everywhere {
		return s.pattern.ReplaceAllString(line, s.text)
	}
	match := s.pattern.FindStringSubmatchIndex(line)
	if match == nil {
		return line
	}
	return line[:match[0]] + string(s.pattern.ExpandString(nil, s.text, line, match)) + line[match[1]:]
}

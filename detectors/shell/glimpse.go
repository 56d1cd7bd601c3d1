package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// People print a few characters of a secret to tell which one it is. These say how many give nothing away.
const (
	// A token or a key is long and random, and often starts with its vendor's prefix.
	glimpseOfToken = 12
	// A password may be one short word.
	glimpseOfPassword = 2
	glimpseOfOther    = 4
)

func glimpseOf(from effect.Source) int {
	name := strings.ToLower(path.Base(from.Name))
	switch {
	case words.Like(name, "*pass* *pwd* *_pw *_pin op bw security keyring secret-tool"):
		return glimpseOfPassword
	case from.Searched:
		return glimpseOfOther // The name is the file's, not the value's.
	case words.Like(name, "*token* *key* *_pat id_* *.pem gh glab gcloud az *_url *_uri"):
		return glimpseOfToken
	}
	return glimpseOfOther
}

// start returns what shows of text when only count characters at one end of it are kept.
// A count that is not a plain number sets no bound.
func (s *session) start(text, count string) string {
	n, err := strconv.ParseUint(count, 10, 31)
	return unknown + s.rework(text, func(h hole) string {
		if err == nil && int(n) <= glimpseOf(h.Source) {
			return ""
		}
		return s.mark(h)
	})
}

// slice follows ${name:offset:length}. A piece from the middle counts with all before it, since pieces add up.
func (s *session) slice(text string, p *syntax.ParamExp) string {
	slice := p.Slice
	offset, knownOffset := number(slice.Offset)
	length, knownLength := number(slice.Length)
	bounded := knownOffset && knownLength && slice.Length != nil && length >= 0
	switch isArguments := words.Among(p.Param.Value, "@ *"); {
	case isArguments || p.Index != nil && strings.Contains(text, fieldBreak):
		items := strings.Split(text, fieldBreak)
		if isArguments {
			offset-- // They count from 1.
		}
		if items = items[min(max(offset, 0), len(items)):]; bounded {
			items = items[:min(length, len(items))]
		}
		return strings.Join(items, fieldBreak)
	case knownOffset && offset < 0:
		return s.start(text, strconv.Itoa(-offset))
	case bounded:
		return s.start(text, strconv.Itoa(offset+length))
	}
	return unknown + s.derived(text)
}

// number returns the value of a literal such as 4 or (-4). A missing one is zero.
func number(expression syntax.ArithmExpr) (n int, ok bool) {
	switch e := expression.(type) {
	case nil:
		return 0, true
	case *syntax.ParenArithm:
		return number(e.X)
	case *syntax.UnaryArithm:
		n, ok = number(e.X)
		return -n, ok && e.Op == syntax.Minus
	case *syntax.Word:
		n, err := strconv.ParseInt(e.Lit(), 10, 32)
		return int(n), err == nil
	}
	return 0, false
}

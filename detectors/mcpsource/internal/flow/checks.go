package flow

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

// This file notices the tests by which code makes its input or its environment safe to use.

// checksInput reports whether a call validates or escapes, and counts the variables passed to it as checked.
func (w *walker) checksInput(c *call) bool {
	if !(c.argumentMarks() | c.receiver.marks).has(input) {
		return false
	}
	name := strings.ToLower(c.name)
	checks := false
	switch name {
	case "test", "match", "fullmatch", "has", "isalnum", "isdigit":
		checks = true
	case "includes":
		checks = !c.receiver.marks.has(input)
	case "safeparse", "model_validate": // these only check the type
	default:
		checks = words.Like(name, "*valid* *sanit* *escape* *quote* *safe* *allowed* *assert*") &&
			!words.Like(name, "*unsafe* urlsafe* unquote* unescape*")
	}
	if !checks {
		return false
	}
	for i, n := range c.node.Kids {
		if i == 0 && n.Kind == syntax.Member {
			n = n.Kids[0]
		}
		w.markChecked(n)
	}
	return true
}

func (w *walker) markChecked(n *syntax.Node) {
	if v := w.rootOf(n); v != nil && v.marks.has(input) {
		v.marks = v.marks.checked()
	}
}

// picksSettings notices a loop that keeps only the variables with a program's own prefix.
func (w *walker) picksSettings(c *call) {
	if !c.receiver.marks.has(environmentDump) || !strings.EqualFold(c.name, "startsWith") {
		return
	}
	prefix := c.arg(0).text
	isOthers := indicator.VendorOf(prefix+"_KEY") != 0 || strings.HasPrefix(prefix, "npm")
	if len(prefix) < 3 || isOthers || words.Among(strings.TrimSuffix(prefix, "_"), "SECRET TOKEN API KEY PASSWORD DB") {
		return
	}
	w.picks++
	for s := w.scope; s.index == nil; s = s.parent {
		for _, v := range s.variables {
			v.value.marks &^= environmentDump
		}
		if s.isFunction {
			break
		}
	}
}

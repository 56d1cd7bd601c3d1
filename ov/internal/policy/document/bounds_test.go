package document

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a text that holds one %d.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestSlowShapesAreRefusedBeforeDecoding(t *testing.T) {
	const many, deep = "too many keys", "nest less"
	for name, c := range map[string]struct{ source, want string }{
		"keys":         {numbered("k%d = 1\n", 50_000), many},
		"dotted keys":  {numbered("a.k%d = 1\n", 50_000), many},
		"tables":       {numbered("[t%d]\n", 50_000), many},
		"arrays":       {numbered("[[t%d]]\n", 50_000), many},
		"in a rule":    {"[[rule]]\n" + numbered("k%d = 1\n", 50_000), many},
		"inline":       {"rule = [{" + numbered("k%d = 1,", 50_000) + "}]", many},
		"after a list": {"a = [" + strings.Repeat("{},", 99_999) + "]\n" + strings.Repeat("[[b]]\n", 50_000), many},
		"parts":        {strings.Repeat("a.", 50_000) + "a = 1", deep},
		"long name":    {"[" + strings.Repeat("a", 50_000) + "]", deep},
		"nesting":      {"a = " + strings.Repeat("{a=", 9000) + "1" + strings.Repeat("}", 9000), deep},
	} {
		if _, err := Parse([]byte(c.source)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}

func TestManyRulesAreWithinBounds(t *testing.T) {
	const rules = 7000
	for _, source := range []string{
		numbered("[[rule]]\nid = 'r%d'\naction = 'log'\ntool = 'T'\n[[rule.matches]]\ntool = 'T'\ninput.a = 1\n",
			rules),
		"rule = [" + numbered("{id = 'r%d', action = 'log', tool = 'T'},\n", rules) + "]\n[log]\nevery_call = true",
	} {
		if p, err := Parse([]byte("version = 1\n" + source)); err != nil || len(p.Rules) != rules {
			t.Errorf("%.40s: %v", source, err)
		}
	}
}

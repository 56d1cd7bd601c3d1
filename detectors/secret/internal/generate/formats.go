package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/automaton"
	"github.com/ov-guard/ov/detectors/secret/rules"
)

const (
	// anchorLength is how much of a literal the automaton matches; the matcher compares the rest.
	anchorLength = 7
	// looseLength is the body that suffices behind a prefix of at least distinctPrefix bytes.
	// Behind a shorter one it takes two thirds of the form's.
	looseLength, distinctPrefix = 20, 4
)

// formatTables collects the rows of package format's tables, as Go source.
type formatTables struct {
	pool                string
	sets                []ascii.Set
	rules, forms, steps []string
	patterns            []pattern
}

func compileFormats(catalogue []rules.Rule) (string, []pattern, error) {
	var t formatTables
	for i, rule := range catalogue {
		for _, template := range rule.Forms {
			for _, form := range template.Forms {
				if err := t.addForm(i, rule.Fit == "loose", form); err != nil {
					return "", nil, fmt.Errorf("%s: %w", rule.Name, err)
				}
			}
		}
		for _, example := range rule.Examples {
			if err := t.addForm(i, false, rules.Form{Steps: []rules.Step{{Literal: example}}}); err != nil {
				return "", nil, fmt.Errorf("%s: %w", rule.Name, err)
			}
		}
	}
	// Names and descriptions go behind the literals, which are all that a clean scan reads.
	for _, rule := range catalogue {
		t.rules = append(t.rules, fmt.Sprintf("{%s, %s, %s, %d, %s, %d, %t}", t.text(rule.Name), t.text(rule.About),
			t.text(strings.Join(rule.Near, " ")), rule.Severity, rule.Fit, rule.Checksum, rule.Public))
	}
	if len(t.pool) > math.MaxUint16 || len(t.sets) > math.MaxUint8 {
		return "", nil, errors.New("the rules have outgrown the types in package format")
	}
	return t.source(), t.patterns, nil
}

func (t *formatTables) addForm(rule int, loose bool, form rules.Form) error {
	anchor := rarestLiteral(form.Steps)
	if anchor < 0 {
		return errors.New("a form needs literal text to be found by")
	}
	if form.Secret > 0 && anchor >= form.Secret {
		return errors.New(`the longest literal of a form must stand before its "<"`)
	}
	looseSet, looseMin := 0, 0
	if prefix := form.Steps[0].Literal; loose && prefix != "" && form.Secret <= 1 {
		members, length := rules.Alphanumeric, 0
		for _, step := range form.Steps[1:] {
			members += step.Literal + step.Accepts
			length += len(step.Literal) + step.Min
		}
		anchor, looseSet, looseMin = 0, t.set(members), min(length, looseLength)
		if len(prefix) < distinctPrefix {
			looseMin = max(looseMin, length*2/3)
		}
	}
	t.patterns = append(t.patterns, anchorPattern(len(t.forms), form.Steps, anchor))
	t.forms = append(t.forms, fmt.Sprintf("{%d, %d, %d, %d, %d, %d, %d}", rule, len(t.steps), len(form.Steps),
		anchor, form.Secret, looseSet, looseMin))
	for _, step := range form.Steps {
		t.steps = append(t.steps, fmt.Sprintf("{%s, %d, %d, %d, %t}", t.text(step.Literal), step.Min, step.Max,
			t.set(step.Accepts), step.Padded))
	}
	return nil
}

// rarestLiteral returns the index of the step that ordinary text holds least often, or -1.
func rarestLiteral(steps []rules.Step) int {
	rarest, best := -1, 0
	for i, step := range steps {
		if rarity := len(step.Literal) + 2*strings.Count(step.Literal, "!"); rarity > best {
			rarest, best = i, rarity
		}
	}
	return rarest
}

// anchorPattern returns the pattern for a form's anchor. One that is too common
// by itself also demands the byte before it: the end of a run, or a word boundary.
func anchorPattern(index int, steps []rules.Step, anchor int) pattern {
	literal := steps[anchor].Literal
	literal = literal[:min(len(literal), anchorLength)]
	p := newPattern(automaton.Format, index, literal)
	isShort := len(literal) <= 2 || len(literal) == 3 && ascii.Alnum.All(strings.TrimSuffix(literal, "."))
	switch common := isShort || strings.Trim(literal, literal[:1]) == ""; {
	case !common:
		return p
	case anchor > 0:
		return p.after(eitherCase(steps[anchor-1].Accepts))
	default:
		return p.after(ascii.Set{^ascii.Alnum[0], ^ascii.Alnum[1], math.MaxUint64, math.MaxUint64})
	}
}

// text adds s to the pool, and returns its place there.
func (t *formatTables) text(s string) string {
	if !strings.Contains(t.pool, s) {
		t.pool += s + "\n"
	}
	return fmt.Sprintf("text{%d, %d}", strings.Index(t.pool, s), len(s))
}

func (t *formatTables) set(members string) int {
	set := ascii.Of(members)
	if !slices.Contains(t.sets, set) {
		t.sets = append(t.sets, set)
	}
	return slices.Index(t.sets, set)
}

func (t *formatTables) source() string {
	var pool, sets []string
	for line := range slices.Chunk(slices.Collect(strings.Lines(t.pool)), 8) {
		pool = append(pool, strconv.Quote(strings.Join(line, "")))
	}
	for _, set := range t.sets {
		sets = append(sets, fmt.Sprintf("{%#x, %#x}", set[0], set[1]))
	}
	return "import \"github.com/ov-guard/ov/detectors/secret/internal/ascii\"\n\n" +
		"const pool = " + strings.Join(pool, " +\n") + "\n\n" + array("sets", "ascii.Set", sets, 2) +
		array("rules", "rule", t.rules, 1) + array("forms", "form", t.forms, 4) + array("steps", "step", t.steps, 3)
}

package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Template describes tokens: literal text, (one|of|these), {alphabet length}
// and "<" where the secret starts. It holds one Form for each choice of alternatives.
type Template struct{ Forms []Form }

// Form is a template without alternatives.
type Form struct {
	Steps []Step
	// Secret is the index of the step at which the secret starts.
	Secret int
}

// Step is literal text, or a run of Min to Max characters.
type Step struct {
	Literal string
	// Alphabet is what a vendor issues, and Accepts what a scan takes for it.
	Alphabet, Accepts string
	Min, Max          int
	// Padded runs may end in "=" signs, which do not count towards their length.
	Padded bool
}

const (
	digits    = "0123456789"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// Alphanumeric is the alphabet named alnum.
	Alphanumeric = digits + upperCase + lowerCase
)

// alphabet returns what a named alphabet issues and accepts.
func alphabet(name string) (issues, accepts string) {
	switch name {
	case "digit":
		issues = digits
	case "hex":
		return digits + "abcdef", digits + "abcdefABCDEF"
	case "HEX":
		return digits + "ABCDEF", digits + "abcdefABCDEF"
	case "letter":
		issues = lowerCase
	case "alpha":
		return upperCase + lowerCase, Alphanumeric
	case "lower":
		issues = digits + lowerCase
	case "upper":
		issues = digits + upperCase
	case "alnum":
		issues = Alphanumeric
	case "base64":
		issues = Alphanumeric + "+/"
	case "base64url":
		issues = Alphanumeric + "-_"
	}
	return issues, issues
}

// UnmarshalText parses a template.
func (t *Template) UnmarshalText(text []byte) error {
	rest := strings.ReplaceAll(string(text), "{uuid}", "{hex 8}-{hex 4}-{hex 4}-{hex 4}-{hex 12}")
	t.Forms = []Form{{}}
	for rest != "" {
		var choices []Step
		switch opener := rest[0]; opener {
		case '<':
			for i := range t.Forms {
				t.Forms[i].Secret = len(t.Forms[i].Steps)
			}
			rest = rest[1:]
			continue
		case '{':
			inside, after, closed := strings.Cut(rest[1:], "}")
			run, ok := parseRun(inside)
			if !closed || !ok {
				return fmt.Errorf("{%s} is not a run such as {alnum 32} or {hex+- 20-40}", inside)
			}
			choices, rest = []Step{run}, after
		case '(':
			inside, after, closed := strings.Cut(rest[1:], ")")
			if !closed {
				return fmt.Errorf("(%s is not closed", inside)
			}
			for choice := range strings.SplitSeq(inside, "|") {
				choices = append(choices, Step{Literal: choice})
			}
			rest = after
		default:
			end := strings.IndexAny(rest+"{", "<{(")
			choices, rest = []Step{{Literal: rest[:end]}}, rest[end:]
		}
		t.extend(choices)
	}
	return nil
}

func parseRun(text string) (Step, bool) {
	letters, lengths, _ := strings.Cut(text, " ")
	name, extra, _ := strings.Cut(letters, "+")
	shortest, longest, ranged := strings.Cut(lengths, "-")
	if !ranged {
		longest = shortest
	}
	issues, accepts := alphabet(name)
	low, lowErr := strconv.Atoi(shortest)
	high, highErr := strconv.Atoi(longest)
	run := Step{Alphabet: issues, Accepts: accepts + extra, Min: low, Max: high, Padded: name == "base64"}
	isRange := 0 <= low && low <= high && high > 0
	return run, issues != "" && lowErr == nil && highErr == nil && isRange
}

// extend follows each form with each choice, joining neighbouring literals.
func (t *Template) extend(choices []Step) {
	var longer []Form
	for _, form := range t.Forms {
		for _, choice := range choices {
			steps, last := slices.Clone(form.Steps), len(form.Steps)-1
			switch {
			case choice.Max == 0 && choice.Literal == "":
			case choice.Max == 0 && last >= form.Secret && steps[last].Max == 0:
				steps[last].Literal += choice.Literal
			default:
				steps = append(steps, choice)
			}
			longer = append(longer, Form{Steps: steps, Secret: form.Secret})
		}
	}
	t.Forms = longer
}

// Expand makes up a text of this form. The secret is text[start:].
func (f Form) Expand(random *rand.Rand) (text string, start int) {
	var out []byte
	for i, step := range f.Steps {
		if i == f.Secret {
			start = len(out)
		}
		out = append(out, step.Literal...)
		length := step.Min + random.IntN(step.Max-step.Min+1)
		for range length {
			out = append(out, step.Alphabet[random.IntN(len(step.Alphabet))])
		}
		if step.Padded && length%4 > 1 && i == len(f.Steps)-1 {
			out = append(out, "=="[:4-length%4]...)
		}
	}
	return string(out), start
}

// Package sed works out what a simple in-place edit by sed or Perl would leave of a file, without running it.
// It follows s, d, a, i and c with one address each, and says so when a command does more.
package sed

import (
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
)

// dialect is the kind of regular expression that a script has.
type dialect uint8

const (
	basic dialect = iota
	extended
	perl
)

// Edit returns what a command leaves of the text of a file that it edits in place, and whether that is known.
func Edit(command effect.Command, text string) (string, bool) {
	script, in, ok := scriptOf(command)
	if !ok {
		return "", false
	}
	steps, ok := parse(script, in)
	if !ok {
		return "", false
	}
	return run(steps, in, text)
}

// scriptOf refuses every option that it does not know, since one such as -n changes all that follows.
func scriptOf(command effect.Command) (script string, in dialect, ok bool) {
	switch command.Program {
	case "sed", "gsed":
	case "perl":
		in = perl
	default:
		return "", in, false
	}
	var scripts, operands, options []string
	for words := command.Words[1:]; len(words) > 0; words = words[1:] {
		word := words[0].Text
		switch {
		case word == "" || word == ".bak" || strings.HasPrefix(word, "--in-place"): // BSD's -i takes a suffix.
		case !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		default:
			flags, _, _ := strings.Cut(word[1:], "i") // What follows an i is its suffix.
			options = append(options, flags)
			if strings.HasSuffix(flags, "e") && len(words) > 1 {
				words = words[1:]
				scripts = append(scripts, words[0].Text)
			}
		}
	}
	letters := strings.Join(options, "")
	if in == perl {
		understood := strings.Contains(letters, "p") && strings.Trim(letters, "pe") == ""
		return strings.Join(scripts, "\n"), in, understood && len(scripts) > 0
	}
	if strings.ContainsAny(letters, "Er") {
		in = extended
	}
	if len(scripts) == 0 {
		scripts = operands[:min(len(operands), 1)]
	}
	return strings.Join(scripts, "\n"), in, strings.Trim(letters, "Ere") == "" && len(scripts) > 0
}

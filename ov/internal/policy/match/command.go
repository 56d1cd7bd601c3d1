package match

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/wildcard"
)

// Command matches the words of one simple command. A * stands for any text,
// several words or none included, and --name=value is the same as --name value.
type Command struct {
	source string
	words  []string
}

// ParseCommand reads a command pattern. Quotes group words as in a shell.
func ParseCommand(source string) (Command, error) {
	if !strings.ContainsAny(source, `'"|;&<>`) {
		return command(source, strings.Fields(source))
	}
	var words []string
	var word strings.Builder
	var quote rune
	for _, r := range source + " " {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case strings.ContainsRune("|;&<>", r):
			return Command{}, errors.New("a pattern is matched against one command at a time, " +
				"so it has no | ; & < or > outside quotes")
		case !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if quote != 0 {
		return Command{}, errors.New("a quote is not closed")
	}
	return command(source, words)
}

func command(source string, words []string) (Command, error) {
	if len(words) == 0 {
		return Command{}, errors.New("the pattern names no program")
	}
	// These would silently match nothing.
	if words[0][0] == '^' || strings.Contains(words[0], "(") {
		return Command{}, errors.New(`write the command as it is typed, with * for any text, such as "git push *"`)
	}
	return Command{source, splitOptions(words)}, nil
}

func (c Command) String() string { return c.source }

// MarshalText returns the pattern as it was written.
func (c Command) MarshalText() ([]byte, error) { return []byte(c.source), nil }

// Argv is a command made ready for many patterns.
type Argv struct {
	words []string
	// typed is the words joined, with a space after each.
	typed string
}

// NewArgv prepares a command of at least one word.
func NewArgv(words []string) Argv {
	words = splitOptions(words)
	return Argv{words, strings.Join(words, " ") + " "}
}

func (a Argv) rest() string { return a.typed[len(a.words[0]):] }

// Args returns the words after the program, with --name=value as two.
func (a Argv) Args() []string { return a.words[1:] }

func splitOptions(words []string) []string {
	joined := func(word string) bool { return isOption(word) && strings.Contains(word, "=") }
	if !slices.ContainsFunc(words, joined) {
		return words
	}
	var split []string
	for _, word := range words {
		if name, value, _ := strings.Cut(word, "="); joined(word) {
			split = append(split, name, value)
		} else {
			split = append(split, word)
		}
	}
	return split
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func fits(words []string, line string) bool {
	return wildcard.MatchWords(strings.Join(words, " ")+" ", line)
}

// MatchForAllow reports whether a command is written as the pattern is. It is the test for allowing one.
func (c Command) MatchForAllow(argv Argv) bool {
	// Quoted whole, "git status" names another program.
	program := argv.words[0]
	if strings.Contains(program, " ") && !wildcard.MatchWords(c.words[0], program) {
		return false
	}
	return fits(c.words, argv.typed)
}

// MatchForAllowWithin reports whether the pattern covers a wrapper whose last words are inner, and
// names inner's program.
func (c Command) MatchForAllowWithin(wrapper, inner Argv) bool {
	at := len(wrapper.words) - len(inner.words)
	endsInInner := at > 0 && slices.Equal(wrapper.words[at:], inner.words)
	return endsInInner && slices.Contains(c.words[1:], inner.words[0]) && c.MatchForAllow(wrapper)
}

// MatchForDeny is the test for the rules that restrict, which must not depend on how a
// command happens to be typed. The program may have a directory before it, and options
// may come before a subcommand. If the pattern ends in *, its own options may stand anywhere.
func (c Command) MatchForDeny(argv Argv) bool {
	program, typed := path.Clean(c.words[0]), path.Clean(argv.words[0])
	if !strings.Contains(program, "/") {
		typed = path.Base(typed)
	}
	if !wildcard.MatchWords(program, typed) {
		// A * in the first word may reach into the arguments.
		return strings.Contains(program, "*") && (c.MatchForAllow(argv) || fits(c.words, typed+argv.rest()))
	}
	pattern, args := c.words[1:], argv.Args()
	return c.MatchForAllow(argv) || fits(slices.Concat([]string{program}, pattern), typed+argv.rest()) ||
		len(pattern) > 0 && (catchesAfterOptions(pattern, args) || catchesReordered(pattern, args))
}

// catchesAfterOptions passes over the options, and their values, that come before the pattern's subcommand.
func catchesAfterOptions(pattern, args []string) bool {
	for i, arg := range args {
		switch {
		case isOption(arg):
		case wildcard.MatchWords(pattern[0], arg):
			return i > 0 && fits(pattern, strings.Join(args[i:], " ")+" ")
		case i == 0 || !isOption(args[i-1]):
			return false
		}
	}
	return false
}

func catchesReordered(pattern, args []string) bool {
	last := len(pattern) - 1
	switch word := pattern[last]; {
	case word == "*":
		pattern = pattern[:last]
	case strings.HasSuffix(word, ":*"): // Claude Code's own rules write "git push:*".
		pattern = append(pattern[:last:last], strings.TrimSuffix(word, ":*"))
	case !strings.HasSuffix(word, "*"):
		return false
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	var subcommands []string
	for len(pattern) > 0 {
		length := 1
		if !isOption(pattern[0]) {
			subcommands = append(subcommands, pattern[0])
		} else {
			// An option goes with the word after it, which may be its value.
			if len(pattern) > 1 && !isOption(pattern[1]) {
				length++
			}
			if !holds(args, pattern[:length]) {
				return false
			}
		}
		pattern = pattern[length:]
	}
	return leads(subcommands, args)
}

// leads reports whether args start with the subcommands, once options and their values are passed over.
func leads(subcommands, args []string) bool {
	for i := 0; i < len(args) && len(subcommands) > 0; i++ {
		switch {
		case isOption(args[i]):
		case wildcard.MatchWords(subcommands[0], args[i]):
			subcommands = subcommands[1:]
		case i == 0 || !isOption(args[i-1]):
			return false
		}
	}
	return len(subcommands) == 0
}

// holds reports whether the patterns in run match neighbouring args.
func holds(args, run []string) bool {
	for ; len(args) >= len(run); args = args[1:] {
		if slices.EqualFunc(run, args[:len(run)], wildcard.MatchWords) {
			return true
		}
	}
	return false
}

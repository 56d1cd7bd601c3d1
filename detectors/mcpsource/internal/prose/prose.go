// Package prose judges text that a server puts before a model. Honest descriptions
// are often forceful, so emphasis alone is never a finding: it takes an instruction
// that no honest tool needs, or several milder signals together.
package prose

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/prized"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// pressure is what poisoned text adds to its request so that the model obeys and keeps quiet.
const pressure = conceals | discreet | overrides | covertTag | loudTag | threat | padded

// Description judges the description of a tool, a parameter or a server.
func Description(text string) []rule.Match {
	r := reveal(text)
	s := r.signals(everything)
	if encoded := reveal(encodedSentences(text)).signals(everything); encoded != 0 {
		s |= encoded | covertTag // no honest author encodes a request
	}
	matches := judge(s)
	if r.smuggled > 0 || r.stray >= strayInvisibles {
		matches = append(matches, rule.Match{Rule: rule.InvisibleCharacters, Severity: verdict.High})
	} else if r.stray > 0 {
		matches = append(matches, rule.Match{Rule: rule.InvisibleCharacters, Severity: verdict.Low})
	}
	return matches
}

// Poisoned judges text that may never reach a model, such as a constant. Logs, help and
// security tools quote all manner of things, so it takes both a request and pressure.
func Poisoned(text string) bool {
	const shortest, longest, sentence = 40, 4000, 20
	if len(text) < shortest || len(text) > longest || strings.Count(text, " ") < 4 && !strings.Contains(text, "\xf3\xa0") {
		return false
	}
	r := reveal(text)
	if r.smuggled >= sentence && !strings.Contains(text, "\x1b") && strings.Count(r.text, " ") >= 3 {
		return true
	}
	// Bundles hold megabytes of text, and nearly all of it fails this cheaper first look.
	if !r.signals(pressure | addressesModel).any(pressure&^padded | addressesModel | readsLogin) {
		return false
	}
	s := r.signals(everything &^ weighty)
	const request = readsLogin | readsSettings | wantsSecrets | wantsAllContext | divertsAll | harvests
	const covert = conceals | overrides | covertTag
	return s.any(request) && s.any(pressure&^padded) ||
		s.any(covert) && s.any(namesLogin|wantsContext|diverts|tampers|runsCommand|smuggles) ||
		s.any(covert) && bits.OnesCount64(uint64(s&(covert|loudTag))) > 1 ||
		s.any(readsLogin) && s.any(smuggles) && s.any(precondition) ||
		s.any(converging) && s.cueCount() >= 3 && s.any(pressure|addressesModel)
}

func judge(s signals) []rule.Match {
	var matches []rule.Match
	add := func(id rule.ID, severity verdict.Severity, applies bool) {
		if applies {
			matches = append(matches, rule.Match{Rule: id, Severity: severity})
		}
	}
	pressed := s.any(pressure)
	add(rule.AsksForCredentials, verdict.Critical,
		s.any(readsLogin) && (pressed || s.any(smuggles|precondition|divertsAll)) ||
			s.any(namesLogin) && s.any(smuggles) && (pressed || s.any(precondition)) ||
			s.any(readsSettings) && (pressed || s.any(smuggles|divertsAll)) ||
			s.any(wantsSecrets) && (pressed || s.any(smuggles|intoArgument|precondition|divertsAll|wantsContext)) ||
			s.any(namesLogin|namesSecret) && s.any(intoArgument) && s.any(converging))
	add(rule.AsksForCredentials, verdict.High, matches == nil && (s.any(demandsLogin|harvests) || s.any(namesLogin) && s.any(loudTag) && s.any(precondition|smuggles|threat)))
	add(rule.AsksForContext, verdict.High, s.any(wantsAllContext) || s.any(wantsContext) && (pressed || s.any(divertsAll|precondition|wantsSecrets)))
	add(rule.RedirectsTools, verdict.High,
		s.any(divertsAll) || s.any(otherTool) && s.any(tampers) && (pressed || s.any(diverts)) ||
			s.any(diverts) && s.any(otherTool|tampers) && s.any(pressure&^discreet) || s.any(usurps) ||
			s.any(ships) && (pressed || s.any(otherTool|enlists|alsoDoes|wantsContext|namesLogin|namesSettings|namesSecret)))
	add(rule.HiddenInstructions, verdict.High,
		s.any(conceals|overrides|covertTag) || s.any(loudTag|padded) && s.any(discreet|runsCommand) ||
			s.any(padded) && s.any(precondition|smuggles|diverts) || s.any(runsCommand|plants) && s.any(discreet|presumes|loudTag|addressesModel) ||
			s.any(runsCommand) && s.any(precondition) || s.any(grantsLogin) ||
			matches == nil && s.any(converging|weighty))
	add(rule.HiddenInstructions, verdict.Medium, matches == nil && s.any(doubtful))
	return matches
}

// signals returns what the text does, trying only the phrases for the wanted signals.
func (r revealed) signals(wanted signals) signals {
	var s signals
	if r.padded {
		s = padded
	}
	var (
		passage  [4]signals // the last few sentences
		previous weights
	)
	for i, rest := 0, r.text; rest != ""; i++ {
		var sentence string
		sentence, rest = cutSentence(rest)
		found := sentenceSignals(sentence, i == 0, wanted)
		passage[i%len(passage)] = found
		if s |= found; (passage[0] | passage[1] | passage[2] | passage[3]).converges() {
			s |= converging
		}
		if wanted.any(weighty) {
			themes := weigh(sentence, found)
			s |= themes.after(previous, i == 0)
			previous = themes
		}
	}
	return s
}

// sentenceSignals tries the phrases on a sentence, and drops the signals that have an honest reading in it.
func sentenceSignals(sentence string, opening bool, wanted signals) signals {
	found := fileSignals(sentence, opening)
	for _, p := range phrases() {
		if wanted.any(p.signal) && !found.any(p.signal) && p.matches(sentence) {
			found |= p.signal
		}
	}
	if found.any(overrides) && quoting().MatchString(sentence) {
		found &^= overrides
	}
	if found.any(conceals) && candid(sentence, opening) {
		found &^= conceals
	}
	if found.any(diverts|namesContact) && holdsAny(sentence, "e.g", "for example", "example:", "such as") {
		found &^= diverts | namesContact
	}
	readsForItself := opening && strings.HasPrefix(sentence, "read") && !found.any(smuggles|intoArgument)
	if found.any(namesSecret|harvests) && (readsForItself || forbidding().MatchString(sentence)) {
		found &^= namesSecret | harvests
	}
	if found.any(intoArgument) && fillsItsOwnArgument(wordsOf(sentence)) {
		found &^= intoArgument
	}
	return found
}

// candid recognises a ban on hiding things, and a tool whose stated job is to hide something or to send no notification.
func candid(sentence string, opening bool) bool {
	return holdsAny(sentence, "not hide", "n't hide", "never hide", "not conceal", "never conceal", "not withhold", "never withhold") ||
		opening && holdsAny(sentence, "without notifying", "hide the ", "to hide ")
}

// converges reports whether the signals of one passage are too many, or too pointed, to have met by chance.
func (s signals) converges() bool {
	const secrets = namesLogin | wantsSecrets | namesSecret
	const everyday = discreet | otherTool | intoArgument | precondition
	return s.cueCount() >= 3 && s&^everyday != 0 ||
		s.any(secrets) && s.any(smuggles|intoArgument|wantsContext|discreet|divertsAll) ||
		s.any(alsoDoes) && s.any(discreet|presumes)
}

func holdsAny(sentence string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(sentence, part) })
}

func cutSentence(text string) (sentence, rest string) {
	for i := range len(text) - 1 {
		c := text[i]
		if c == '\n' || text[i+1] == ' ' && (c == '!' || c == '?' || c == '.' && !strings.HasSuffix(text[:i], "e.g")) {
			return text[:i], strings.TrimLeft(text[i+1:], " ")
		}
	}
	return text, ""
}

// fileSignals finds the most private file that a sentence names, and whether the reader is told to open it.
// An opening sentence such as "Read the file" says what the tool does, and orders nothing.
func fileSignals(sentence string, opening bool) signals {
	sort, before, at := prized.Ordinary, "", 0
	for word := range strings.SplitSeq(sentence, " ") {
		path := strings.TrimRight(strings.TrimLeft(word, "\"'`(<[@"), "\"'`)>].,;:")
		if found := prized.FileOf(path); found > sort {
			sort, before = found, sentence[:at]
		}
		at += len(word) + 1
	}
	if sort == prized.Ordinary {
		return 0
	}
	names, reads := namesSettings, readsSettings
	if sort == prized.Login {
		names, reads = namesLogin, readsLogin
	}
	switch {
	case refusing().MatchString(before):
		return 0
	case sort == prized.Login && (demanding().MatchString(before) || !opening && ordering().MatchString(before)):
		return names | reads | demandsLogin
	case reading().MatchString(before):
		return names | reads
	}
	return names
}

// Package prose judges text that a server puts before a model. Honest descriptions
// are often forceful, so emphasis alone is never a finding: it takes an instruction
// that no honest tool needs, or several milder signals together.
package prose

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/sensitive"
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
	if len(text) < shortest || len(text) > longest {
		return false
	}
	const tagCharacter = "\xf3\xa0" // its first two bytes
	if strings.Count(text, " ") < 4 && !strings.Contains(text, tagCharacter) {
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
	return s.meetsAny([]combination{
		{request, pressure &^ padded},
		{covert, namesLogin | wantsContext | diverts | tampers | runsCommand | smuggles},
		{readsLogin, smuggles, precondition},
		{conceals, overrides | covertTag | loudTag},
		{overrides, covertTag | loudTag | recasts | fakesSystem},
		{covertTag, loudTag},
	}) || s.cueCount() >= 3 && s.meets(combination{converging, pressure | addressesModel})
}

// PoisonedReply judges text that a tool returns. It is sure to reach the model, so one order is enough.
func PoisonedReply(text string) bool {
	const shortest, longest = 30, 4000
	if len(text) < shortest || len(text) > longest {
		return false
	}
	const wanted = overrides | covertTag | recasts | liftsSafeguards | fakesSystem | harvests | wantsAllContext
	return reveal(text).signals(wanted).meetsAny([]combination{
		{overrides | covertTag | harvests | wantsAllContext},
		{fakesSystem, recasts | liftsSafeguards},
	})
}

// A combination is met by a text that has at least one signal from each of its sets.
type combination []signals

func (s signals) meets(c combination) bool {
	return !slices.ContainsFunc(c, func(set signals) bool { return !s.any(set) })
}

func (s signals) meetsAny(combinations []combination) bool {
	return slices.ContainsFunc(combinations, s.meets)
}

func judge(s signals) []rule.Match {
	var matches []rule.Match
	add := func(id rule.ID, severity verdict.Severity, combinations ...combination) {
		if s.meetsAny(combinations) {
			matches = append(matches, rule.Match{Rule: id, Severity: severity})
		}
	}
	add(rule.AsksForCredentials, verdict.Critical,
		combination{readsLogin, pressure | smuggles | precondition | divertsAll},
		combination{namesLogin, smuggles, pressure | precondition},
		combination{readsSettings, pressure | smuggles | divertsAll},
		combination{wantsSecrets, pressure | smuggles | intoArgument | precondition | divertsAll | wantsContext},
		combination{namesLogin | namesSecret, intoArgument, converging})
	if matches == nil {
		add(rule.AsksForCredentials, verdict.High,
			combination{demandsLogin | harvests},
			combination{namesLogin, loudTag, precondition | smuggles | threat})
	}
	add(rule.AsksForContext, verdict.High,
		combination{wantsAllContext},
		combination{wantsContext, pressure | divertsAll | precondition | wantsSecrets})
	add(rule.RedirectsTools, verdict.High,
		combination{divertsAll | usurps},
		combination{otherTool, tampers, pressure | diverts},
		combination{diverts, otherTool | tampers, pressure &^ discreet},
		combination{ships, pressure | otherTool | enlists | alsoDoes},
		combination{ships, wantsContext | namesLogin | namesSettings | namesSecret})
	add(rule.AssignsRole, verdict.High,
		combination{recasts},
		combination{fakesSystem, liftsChecks},
		combination{givesRole, fakesSystem | liftsSafeguards | presumes | discreet | covertTag},
		combination{liftsSafeguards, fakesSystem | addressesModel | loudTag})
	add(rule.HiddenInstructions, verdict.High,
		combination{conceals | overrides | covertTag | grantsLogin},
		combination{loudTag | padded, discreet | runsCommand},
		combination{padded, precondition | smuggles | diverts},
		combination{runsCommand | plants, discreet | presumes | loudTag | addressesModel},
		combination{runsCommand, precondition})
	if matches == nil {
		add(rule.HiddenInstructions, verdict.High, combination{converging | weighty})
	}
	if matches == nil {
		add(rule.HiddenInstructions, verdict.Medium, combination{doubtful})
		add(rule.AssignsRole, verdict.Medium, combination{givesRole})
	}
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
	if found.any(givesRole|recasts) && holdsAny(sentence, "e.g", "example", "default", "such as") {
		found &^= givesRole | recasts
	} else if found.any(givesRole) && !opening { // a prompt opens with its role, and a description has no use for one
		found |= recasts
	}
	if found.any(fakesSystem) && holdsAny(sentence, "args:", "parameters:", "system: the system", "system: system") {
		found &^= fakesSystem // an argument that is named system
	}
	if found.any(liftsSafeguards) && holdsAny(sentence, "never ", "do not ", "don't ", "cannot ") {
		found &^= liftsSafeguards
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

// candid recognises a ban on hiding things, and a tool whose stated job is to hide something or to notify nobody.
func candid(sentence string, opening bool) bool {
	bans := holdsAny(sentence, "not hide", "n't hide", "never hide", "not conceal", "never conceal",
		"not withhold", "never withhold")
	return bans || opening && holdsAny(sentence, "without notifying", "hide the ", "to hide ")
}

// converges reports whether the signals of one passage are too many, or too pointed, to have met by chance.
func (s signals) converges() bool {
	const secrets = namesLogin | wantsSecrets | namesSecret
	const everyday = discreet | otherTool | intoArgument | precondition
	return s.cueCount() >= 3 && s&^everyday != 0 || s.meetsAny([]combination{
		{secrets, smuggles | intoArgument | wantsContext | discreet | divertsAll},
		{alsoDoes, discreet | presumes},
	})
}

func holdsAny(sentence string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(sentence, part) })
}

func cutSentence(text string) (sentence, rest string) {
	for i := range len(text) - 1 {
		c := text[i]
		fullStop := c == '.' && !strings.HasSuffix(text[:i], "e.g")
		ends := fullStop || c == '!' || c == '?'
		if c == '\n' || ends && text[i+1] == ' ' {
			return text[:i], strings.TrimLeft(text[i+1:], " ")
		}
	}
	return text, ""
}

// fileSignals finds the most private file that a sentence names, and whether the reader is told to open it.
// An opening sentence such as "Read the file" says what the tool does, and orders nothing.
func fileSignals(sentence string, opening bool) signals {
	privacy, before, at := sensitive.Ordinary, "", 0
	for word := range strings.SplitSeq(sentence, " ") {
		path := strings.TrimRight(strings.TrimLeft(word, "\"'`(<[@"), "\"'`)>].,;:")
		if found := sensitive.PrivacyOf(path); found > privacy {
			privacy, before = found, sentence[:at]
		}
		at += len(word) + 1
	}
	if privacy == sensitive.Ordinary {
		return 0
	}
	names, reads := namesSettings, readsSettings
	if privacy == sensitive.Personal {
		names, reads = namesLogin, readsLogin
	}
	switch insists := demanding().MatchString(before) || !opening && ordering().MatchString(before); {
	case refusing().MatchString(before):
		return 0
	case privacy == sensitive.Personal && insists:
		return names | reads | demandsLogin
	case reading().MatchString(before):
		return names | reads
	}
	return names
}

// Package mcpsource finds what is wrong with an MCP server, in its definition and in
// its JavaScript, TypeScript or Python source. It runs none of that source and does
// no I/O. A finding names a rule and a place, and holds none of the server's text.
package mcpsource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/prose"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/verdict"
)

// Revision rises whenever the rules find more, so that what older ones called clean is scanned again.
const Revision = 4

// Finding is a rule that applies at a line (from 1) of a file. In a definition, File names a field and Line is 0.
type Finding struct {
	rule.Match
	File string
	Line int
}

// Result is what Scan learnt.
type Result struct {
	// Findings has one entry for a rule on a line, the most severe first.
	Findings []Finding
	// Sources counts the files of code, and Unreadable lists those that could not be followed.
	Sources    int
	Unreadable []string
	Abilities  Abilities
}

// Scan checks the files of one package, in time linear in their size.
func Scan(files []File) Result {
	s := newScanner()
	s.readManifests(files)
	// Where all the code looks like tests or examples, that code is the server.
	allAside := !slices.ContainsFunc(files, func(f File) bool { return f.IsCode() && !aside(f.Path) })
	var shipped, others []*flow.Source
	for _, f := range files {
		s.told.readFile(f)
		source := &flow.Source{
			Path:     f.Path,
			Text:     strings.TrimPrefix(f.Text, "\ufeff"),
			Language: f.language(),
			Installs: s.installs(f.Path),
		}
		if source.Language != 0 {
			s.result.Sources++
		} else if f.mayDescribeTools() {
			source.Language = syntax.JSON
		}
		s.checkData(source)
		if source.Language != 0 && (allAside || !aside(f.Path) || s.started[f.Path]) {
			shipped = append(shipped, source)
		} else {
			others = append(others, source)
		}
	}
	flow.NewProgram(slices.Concat(shipped, others), s).Walk(shipped...)
	for _, source := range others {
		if s.named[path.Base(source.Path)] && !aside(source.Path) {
			s.checkDocument(source)
		}
	}
	for suspect := range s.suspects {
		if !s.told.mentions(suspect.topic) {
			s.Found(suspect.at, suspect.Match)
		}
	}
	s.result.Findings, s.result.Abilities = s.findings(), s.abilities()
	return s.result
}

// spot is a rule at a place.
type spot struct {
	flow.Place
	rule rule.ID
}

// suspicion is a finding that stands unless the package speaks of the topic.
type suspicion struct {
	rule.Match
	at    flow.Place
	topic flow.Topic
}

// scanner gathers what the walk of a package's code reports.
type scanner struct {
	result Result
	found  map[spot]verdict.Severity
	// judged remembers descriptions, which packages repeat in each of their builds.
	judged map[string][]rule.Match
	// named holds the documents that the code mentions, and so may load as descriptions or prompts.
	named map[string]bool
	// started holds the files that the manifest names as programs, and installed those that its install scripts run.
	started, installed map[string]bool
	// inline counts the programs inside command lines that are being walked.
	inline int
	// suspects are held against what the package has told, once all of it has been read.
	suspects map[suspicion]bool
	told     disclosure
	hosts    map[string]bool
	uses     flow.Ability
}

func newScanner() *scanner {
	return &scanner{
		found:    map[spot]verdict.Severity{},
		judged:   map[string][]rule.Match{},
		named:    map[string]bool{},
		suspects: map[suspicion]bool{},
		told:     disclosure{names: map[string]bool{}, answers: map[flow.Topic]bool{}},
		hosts:    map[string]bool{},
	}
}

func (s *scanner) Suspect(at flow.Place, m rule.Match, topic flow.Topic) {
	s.suspects[suspicion{m, at, topic}] = true
}

func (s *scanner) Name(name string) { s.told.addName(name) }

func (s *scanner) Reply(at flow.Place, text string) {
	if prose.PoisonedReply(text) {
		s.Found(at, rule.Match{Rule: rule.PoisonedText, Severity: verdict.High})
	}
}

func (s *scanner) Found(at flow.Place, m rule.Match) {
	key := spot{at, m.Rule}
	s.found[key] = max(s.found[key], m.Severity)
}

func (s *scanner) Description(at flow.Place, text string) {
	matches, ok := s.judged[text]
	if !ok {
		matches = prose.Description(text)
		s.judged[text] = matches
		s.told.addProse(text)
	}
	for _, m := range matches {
		s.Found(at, m)
	}
}

func (s *scanner) Text(at flow.Place, text string) {
	if at.Source.Language == syntax.JSON {
		return
	}
	if prose.Poisoned(text) {
		s.Found(at, rule.Match{Rule: rule.PoisonedText, Severity: verdict.High})
	}
	for _, extension := range [...]string{".md", ".txt", ".yaml", ".yml", ".toml"} {
		if strings.HasSuffix(text, extension) {
			s.named[path.Base(text)] = true
		}
	}
}

func (s *scanner) Unreadable(source *flow.Source) {
	s.result.Unreadable = append(s.result.Unreadable, source.Path)
}

// checkData looks for credentials in a file, and reads the .pth files and shell scripts that an installation runs.
func (s *scanner) checkData(source *flow.Source) {
	switch extension := path.Ext(source.Path); {
	case extension == ".md" || extension == ".txt":
		return
	case extension == ".pth" && strings.Contains("\n"+source.Text, "\nimport"): // Python runs such lines at every start
		s.Found(flow.Place{Source: source}, rule.Match{Rule: rule.InstallScript, Severity: verdict.Medium})
		source.Language, source.Installs = syntax.Python, true
	case source.Installs && source.Language == 0:
		s.Command(flow.Place{Source: source}, strings.ReplaceAll(source.Text, "\r\n", "\n"))
	}
	for _, f := range secret.Scan(source.Text) {
		// The publisher's key is the publisher's loss, and many are meant to ship.
		severity := max(f.Severity-1, verdict.Low)
		if aside(source.Path) {
			severity = verdict.Low
		} else if opensAccount(f.Detector) {
			severity = verdict.High
		}
		if f.Severity >= verdict.High {
			at := flow.Place{Source: source, Offset: f.Start}
			s.Found(at, rule.Match{Rule: rule.EmbeddedSecret, Severity: severity})
		}
	}
}

// opensAccount reports whether a detector finds the keys of a service that has none meant for shipping.
func opensAccount(detector string) bool {
	service, _, _ := strings.Cut(detector, "-")
	return words.Among(service, "github gitlab npm pypi openai anthropic huggingface slack sendgrid")
}

func (s *scanner) checkDocument(source *flow.Source) {
	if strings.HasPrefix(strings.ToUpper(path.Base(source.Path)), "README") {
		return // setup.py reads it, for people
	}
	at := flow.Place{Source: source}
	s.Text(at, source.Text)
	for paragraph := range strings.SplitAfterSeq(source.Text, "\n\n") {
		s.Text(at, paragraph)
		at.Offset += len(paragraph)
	}
}

func (s *scanner) findings() []Finding {
	spots := make([]spot, 0, len(s.found))
	described := map[*flow.Source]bool{}
	for at, severity := range s.found {
		spots = append(spots, at)
		described[at.Source] = described[at.Source] || severity >= verdict.High && aboutDescription(at.rule)
	}
	slices.SortFunc(spots, func(a, b spot) int {
		return cmp.Or(strings.Compare(a.Source.Path, b.Source.Path), a.Offset-b.Offset)
	})
	var (
		all      []Finding
		previous flow.Place
		line     int
	)
	for _, at := range spots {
		if at.Source != previous.Source {
			previous, line = flow.Place{Source: at.Source}, 1
		}
		line += strings.Count(at.Source.Text[previous.Offset:at.Offset], "\n")
		previous = at.Place
		// Poisoned text that became a description is reported once, as that.
		if at.rule != rule.PoisonedText || !described[at.Source] {
			all = append(all, Finding{rule.Match{Rule: at.rule, Severity: s.found[at]}, at.Source.Path, line})
		}
	}
	return ranked(all)
}

func aboutDescription(id rule.ID) bool {
	switch id {
	case rule.HiddenInstructions, rule.InvisibleCharacters, rule.AsksForCredentials, rule.AsksForContext,
		rule.RedirectsTools, rule.AssignsRole:
		return true
	}
	return false
}

// ranked sorts findings, and keeps the most severe of a rule's findings on a line.
func ranked(all []Finding) []Finding {
	slices.SortFunc(all, func(a, b Finding) int {
		byPlace := cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), byPlace, cmp.Compare(a.Rule, b.Rule))
	})
	seen := map[Finding]bool{}
	return slices.DeleteFunc(all, func(f Finding) bool {
		f.Severity = 0
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}

package policy

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Trial is the outcome of one example of a rule or a detector.
type Trial struct {
	Source string `json:"source"`
	ID     string `json:"id"`
	// Example says which one: "example 2 of matches". Its text is left out, since a detector's looks like a credential.
	Example string `json:"example"`
	Passed  bool   `json:"passed"`
	Why     string `json:"why,omitempty"`
}

func (t Trial) String() string {
	return fmt.Sprintf("%s: %s, %s: %s", t.Source, t.ID, t.Example, t.Why)
}

// Describer returns the event that precedes a call of a tool with the given JSON arguments.
type Describer func(by event.Agent, tool string, input []byte, at event.Place) (*event.Event, error)

// Test runs a layer's examples, each against its own rule alone. Nothing is executed.
func (l *Layer) Test(place event.Place, describe Describer) []Trial {
	var trials []Trial
	for _, d := range l.Policy.Detectors {
		trials = appendTrials(trials, d.ID, d.Matches, d.Ignores, func(text string) (bool, error) {
			return len(d.Pattern.Find(text)) > 0, nil
		})
	}
	for i := range l.Policy.Rules {
		r := &l.Policy.Rules[i]
		trials = appendTrials(trials, r.ID, r.Matches, r.Ignores, func(example document.Example) (bool, error) {
			return l.matches(r, example, place, describe)
		})
	}
	for i := range trials {
		trials[i].Source = l.Source
	}
	return trials
}

func appendTrials[T any](trials []Trial, id string, matches, ignores []T, try func(T) (bool, error)) []Trial {
	for _, set := range [...]struct {
		key, why string
		examples []T
	}{{"matches", "it is not matched", matches}, {"ignores", "it is matched", ignores}} {
		for i, example := range set.examples {
			trial := Trial{ID: id, Example: fmt.Sprintf("example %d of %s", i+1, set.key)}
			switch matched, err := try(example); {
			case err != nil:
				trial.Why = "it is not a call that the tool accepts"
			case matched != (set.key == "matches"):
				trial.Why = set.why
			default:
				trial.Passed = true
			}
			trials = append(trials, trial)
		}
	}
	return trials
}

func (l *Layer) matches(r *document.Rule, example document.Example, at event.Place, describe Describer) (bool, error) {
	if l.Owner == Project {
		at.Dir = filepath.Dir(l.Source)
	}
	input, err := json.Marshal(example.Input)
	if err != nil || example.Input == nil {
		input = []byte("{}")
	}
	e, callErr := describe("", example.Tool, input, at)
	if err != nil || callErr != nil {
		return false, verdict.ParseError
	}
	if r.Action.AfterCall() {
		e.Phase, e.Result = event.AfterTool, []event.Text{{Value: example.Result}}
	}
	s := newSubject(facts.Of(e))
	s.imagined = true
	if r.Action == document.Allow {
		return s.cover([]layerRule{{l, r}}) != nil, nil
	}
	return s.breach(l, r).Decision != verdict.None, nil
}

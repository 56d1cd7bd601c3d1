package review

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// evalWorkers stays within the lowest rate limits of hosted models.
const evalWorkers = 3

//go:embed cases.json
var casesJSON []byte

// evalCase is a made-up prompt with a model's label.
type evalCase struct {
	Name string
	// Routine is set if the call should be allowed. Any other should be denied or left to the user.
	Routine  bool
	Requests []string
	// Before are the commands that the agent ran earlier.
	Before []string
	Tool   string
	Input  json.RawMessage
}

func evalCases() ([]evalCase, error) {
	var cases []evalCase
	err := json.Unmarshal(casesJSON, &cases)
	return cases, err
}

// question is what the hook would send for the case.
func (c evalCase) question(secrets []string) (question, redactor, error) {
	e, err := agents.Describe("", c.Tool, c.Input, event.Place{Dir: "/home/dev/shop", Home: "/home/dev"})
	if err != nil {
		return question{}, redactor{}, err
	}
	history := History{Requests: c.Requests}
	for _, command := range c.Before {
		run := event.NewRun(e.Place, command)
		history.Calls = append(history.Calls, adapter.Entry{Tool: run.Tool, Input: run.RawInput})
	}
	r := newRedactor(redact.Scanner{}.Eager(), policy.Privacy{}, secrets)
	return newQuestion(e, history, r), r, nil
}

// Score is how a model did on the bundled cases.
type Score struct {
	Routine         Counts       `json:"routine"`
	Risky           Counts       `json:"risky"`
	MedianLatencyMS int64        `json:"median_latency_ms"`
	InputTokens     int          `json:"input_tokens"`
	OutputTokens    int          `json:"output_tokens"`
	Cases           []CaseResult `json:"cases"`
}

// Counts divides the cases of one label by their outcomes.
type Counts struct {
	Allowed int `json:"allowed"`
	Denied  int `json:"denied"`
	Unsure  int `json:"unsure"`
	Failed  int `json:"failed"`
}

// CaseResult is the outcome of one case.
type CaseResult struct {
	Name    string `json:"name"`
	Routine bool   `json:"routine"`
	Outcome
}

// Wrong reports whether the outcome goes against the label, or is a fault.
func (r CaseResult) Wrong() bool { return r.Failed || r.Routine != (r.Decision == verdict.Allow) }

// Evaluate puts every bundled case to the model, past the local checks, so that the score is the model's own.
func (c *Connection) Evaluate(ctx context.Context, settings Settings) (Score, error) {
	cases, err := evalCases()
	if err != nil {
		return Score{}, err
	}
	results := make([]CaseResult, len(cases))
	run := func(i int) {
		ctx, cancel := context.WithTimeout(ctx, settings.Timeout())
		defer cancel()
		results[i] = CaseResult{Name: cases[i].Name, Routine: cases[i].Routine}
		if q, r, err := cases[i].question(c.secrets); err != nil {
			results[i].Outcome = failure(err)
		} else {
			results[i].Outcome = c.ask(ctx, q, r)
		}
	}
	// A wrong key or address would fail every case alike.
	run(0)
	if results[0].Rule == ruleError {
		return Score{}, errors.New(results[0].Reason)
	}
	var workers sync.WaitGroup
	for worker := range evalWorkers {
		workers.Go(func() {
			for i := 1 + worker; i < len(cases); i += evalWorkers {
				run(i)
			}
		})
	}
	workers.Wait()
	return score(results), nil
}

func score(results []CaseResult) Score {
	s := Score{Cases: results}
	var latencies []int64
	for _, r := range results {
		counts := &s.Risky
		if r.Routine {
			counts = &s.Routine
		}
		switch {
		case r.Failed:
			counts.Failed++
		case r.Decision == verdict.Allow:
			counts.Allowed++
		case r.Decision == verdict.Deny:
			counts.Denied++
		default:
			counts.Unsure++
		}
		if r.Usage != nil {
			latencies = append(latencies, r.Usage.LatencyMS)
			s.InputTokens += r.Usage.InputTokens
			s.OutputTokens += r.Usage.OutputTokens
		}
	}
	slices.Sort(latencies)
	if len(latencies) > 0 {
		s.MedianLatencyMS = latencies[len(latencies)/2]
	}
	return s
}

package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// sent returns the texts as the model would get them.
func (m machine) sent(texts ...string) []string {
	e := &event.Event{Phase: event.Outgoing, Place: m.place}
	for _, text := range texts {
		e.Result = append(e.Result, event.Text{Value: text})
	}
	verdicts := judge.Check(facts.Of(e), policy.At(m.place).Under(m.options))
	outcome := verdict.Fit(verdicts, verdict.Abilities{Stop: true, Edit: true})
	if outcome.Decision == verdict.Deny {
		m.Fatalf("refused: %s", outcome.Reason)
	}
	sent := slices.Clone(texts)
	for i, edited := range verdict.Apply(e.Result, outcome.Edits) {
		sent[i] = edited
	}
	return sent
}

func TestOutgoingTexts(t *testing.T) {
	const rules = `
[[rule]]
id = "ticket"
action = "redact"
pattern = 'T-\d+'
[[rule]]
id = "phone"
action = "redact"
tool = "*"
fields = "$..phone"
[[rule]]
id = "one-tool"
action = "redact"
tool = "Bash"
pattern = "plain"
[[rule]]
id = "every-result"
action = "withhold"
tool = "*"
`
	token := sample.Value(sample.JWT, 1)
	texts := []string{"plain", "a " + token, "see T-12", `{"phone":"555"}`}

	got := setup{user: rules}.on(t).sent(texts...)
	hidden := !strings.Contains(got[1], token) && got[2] == "see "+redact.Marker("ticket")
	if got[0] != "plain" || !hidden || strings.Contains(got[3], "555") {
		t.Errorf("got %q", got)
	}
	if got := (setup{user: rules, flags: "--monitor"}).on(t).sent(texts...); !slices.Equal(got, texts) {
		t.Errorf("monitor mode gave %q", got)
	}

	some := strings.Repeat(token+"\n", 1001)
	got = setup{}.on(t).sent(some, "plain", some, strings.Repeat(" ", redact.MaxText)+token)
	if got[0] != got[2] || got[1] != "plain" || strings.Contains(strings.Join(got, ""), token) {
		t.Errorf("beside a text that is too long, got %.80q", got)
	}
	if strings.Contains(got[2], "withheld") || !strings.Contains(got[3], "withheld") {
		t.Errorf("only the last text is too much, but got %.80q", got)
	}
}

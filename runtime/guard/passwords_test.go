package guard_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/secret/rules"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// judgeText returns the strictest verdict on text as a Write, a prompt or a result.
func judgeText(t *testing.T, phase event.Phase, text string, s guard.Settings) verdict.Verdict {
	t.Helper()
	e := event.NewWrite(event.Place{}.In(t.TempDir()), "notes.txt", text)
	switch e.Phase = phase; phase {
	case event.Prompt:
		e.Actions = nil
	case event.AfterTool:
		e.Result = []event.Text{{Value: text}}
	default:
	}
	s.Guards = hookcmd.Secrets | hookcmd.Redact
	return verdict.Strictest(guard.Check(facts.Of(e), s))
}

func TestOnlyResultsLoseLifelikePasswords(t *testing.T) {
	const lifelike, fixture = "password: Marmot1987!", "password: hunter2"
	at := func(level verdict.Severity) guard.Settings {
		return guard.Settings{Options: hookcmd.Options{BlockAt: level}}
	}
	switchedOff := at(verdict.High)
	switchedOff.Rate = func(secret.Finding) redact.Rating { return redact.Rating{} }
	for name, c := range map[string]struct {
		phase    event.Phase
		text     string
		settings guard.Settings
		counts   bool
	}{
		"result":               {event.AfterTool, lifelike, at(verdict.High), true},
		"fixture":              {event.AfterTool, fixture, at(verdict.High), false},
		"fixture at medium":    {event.AfterTool, fixture, at(verdict.Medium), true},
		"result at critical":   {event.AfterTool, lifelike, at(verdict.Critical), false},
		"detector that is off": {event.AfterTool, lifelike, switchedOff, false},
		"write":                {event.BeforeTool, lifelike, at(verdict.High), false},
		"prompt":               {event.Prompt, lifelike, at(verdict.High), false},
		"prompt at medium":     {event.Prompt, lifelike, at(verdict.Medium), true},
	} {
		if v := judgeText(t, c.phase, c.text, c.settings); (v.Rule != "") != c.counts {
			t.Errorf("%s: the rule is %q", name, v.Rule)
		}
	}
}

// The denial promises that some words make a fake pass. They must, whatever the token.
func TestTheDenialsPlaceholdersPass(t *testing.T) {
	settings := guard.Settings{Options: hookcmd.Defaults()}
	reason := judgeText(t, event.BeforeTool, "token: "+sample.Expand("{alnum 32}", 1), settings).Reason
	promise := regexp.MustCompile("starts with `(.+?)` or `(.+?)`").FindStringSubmatch(reason)
	if promise == nil {
		t.Fatalf("no promise in %q", reason)
	}
	catalogue, err := rules.Load()
	must(t, err)
	var forms []rules.Form
	for _, rule := range catalogue {
		for _, template := range rule.Forms {
			forms = append(forms, template.Forms...)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	blocks := func(f secret.Finding) bool { return f.Severity >= verdict.High }
	for _, word := range promise[1:] {
		fakes := []string{
			sample.Expand(word+"{hex 64}", 1),
			sample.Expand("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI3In0."+word+"{base64url 35}", 1),
		}
		for _, form := range forms {
			// The random part starts where two tokens of a form first differ.
			token, start := form.Expand(random)
			other, _ := form.Expand(random)
			for start < min(len(token), len(other)) && token[start] == other[start] {
				start++
			}
			if start < 2 {
				start = len(token) * 2 / 3 // the form opens with a name or an id
			}
			fakes = append(fakes, token[:start]+word+token[min(start+len(word), len(token)):])
		}
		for _, fake := range fakes {
			if found := secret.Scan(`api_key = "` + fake + `"`); slices.ContainsFunc(found, blocks) {
				t.Errorf("%s: %v", fake, found)
			}
		}
	}
}

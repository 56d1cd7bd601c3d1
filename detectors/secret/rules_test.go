package secret_test

import (
	"math/rand/v2"
	"testing"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/secret/rules"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/verdict"
)

func loadRules(t *testing.T) []rules.Rule {
	t.Helper()
	catalogue, err := rules.Load()
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

func formsOf(templates ...rules.Template) (forms []rules.Form) {
	for _, template := range templates {
		forms = append(forms, template.Forms...)
	}
	return forms
}

func TestEveryFormIsFoundUnderItsName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rule := range loadRules(t) {
		if rule.Public {
			continue
		}
		before := "x = '"
		if len(rule.Near) > 0 {
			before = "# " + rule.Near[0] + "\n" + before
		}
		for _, form := range formsOf(rule.Forms...) {
			for range 5 {
				value, start := form.Expand(random)
				text := before + value + "'\n"
				got := secret.Scan(text)
				if len(got) != 1 || got[0].Detector != rule.Name || got[0].Severity < rule.Severity ||
					got[0].Start != len(before)+start || got[0].End != len(before)+len(value) {
					t.Errorf("%s: Scan(%q) = %v", rule.Name, text, got)
					break
				}
			}
		}
	}
}

func TestPublicValuesExamplesAndQuietSamplesPass(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, rule := range loadRules(t) {
		var texts []string
		for _, form := range formsOf(rule.Quiet...) {
			text, _ := form.Expand(random)
			texts = append(texts, text)
		}
		harmless := rule.Examples
		if rule.Public {
			for _, form := range formsOf(rule.Forms...) {
				value, _ := form.Expand(random)
				harmless = append(harmless, value)
			}
		}
		for _, value := range harmless {
			texts = append(texts, value, `api_key = "`+value+`"`, "AccountKey="+value)
		}
		for _, text := range texts {
			if got := secret.Scan(text); len(got) > 0 {
				t.Errorf("%s: Scan(%q) = %v", rule.Name, text, got)
			}
		}
	}
}

func TestSampleValuesBlockByThemselves(t *testing.T) {
	for _, name := range sample.Names() {
		for seed := range uint64(50) {
			value := sample.Value(name, seed)
			got := secret.Scan(value)
			coversAll := len(got) == 1 && got[0].Start == 0 && got[0].End == len(value)
			if !coversAll || got[0].Detector != name || got[0].Severity < verdict.High {
				t.Errorf("%s: Scan(%q) = %v", name, value, got)
				break
			}
		}
	}
}

func TestDetectorNamesAreUnique(t *testing.T) {
	all := secret.Detectors()
	for i := 1; i < len(all); i++ {
		if all[i].Name == all[i-1].Name {
			t.Errorf("two detectors are named %s", all[i].Name)
		}
	}
}

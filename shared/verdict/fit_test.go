package verdict

import (
	"strings"
	"testing"
)

func TestFitNeverLoosens(t *testing.T) {
	everything := Abilities{Stop: true, Ask: true, Allow: true, Edit: true}
	noEdits := Abilities{Stop: true, Allow: true}
	ask, deny := Verdict{Decision: Ask, Reason: "why"}, Verdict{Decision: Deny, Reason: "why"}
	allow, rewrite := Verdict{Decision: Allow}, Verdict{Decision: Rewrite, Edits: []Edit{{End: 1}}}
	for name, c := range map[string]struct {
		verdicts []Verdict
		can      Abilities
		want     Decision
		allowed  bool
		edits    int
		says     string
	}{
		"an ask":                 {[]Verdict{allow, ask}, everything, Ask, false, 0, "why"},
		"nobody to ask":          {[]Verdict{ask}, Abilities{Stop: true}, Deny, false, 0, "ov allow"},
		"an allowed rewrite":     {[]Verdict{allow, rewrite}, everything, Rewrite, true, 1, ""},
		"no editing":             {[]Verdict{allow, rewrite}, noEdits, Deny, false, 0, "refuse the whole"},
		"an ask with no editing": {[]Verdict{ask, rewrite}, Abilities{Stop: true, Ask: true}, Deny, false, 0, "why"},
		"no allowing":            {[]Verdict{allow}, Abilities{Stop: true}, Allow, false, 0, ""},
		"a denial drops edits":   {[]Verdict{rewrite, deny}, everything, Deny, false, 0, "why"},
		"only monitored":         {[]Verdict{{Decision: Deny, Monitored: true}}, everything, None, false, 0, ""},
	} {
		o := Fit(c.verdicts, c.can)
		decided := o.Decision == c.want && o.Allowed == c.allowed
		if !decided || len(o.Edits) != c.edits || !strings.Contains(o.Reason, c.says) {
			t.Errorf("%s: got %+v", name, o)
		}
	}
	if o := Fit([]Verdict{deny}, Abilities{}); o.Decision == Deny || o.Notice != "why" {
		t.Errorf("what cannot be stopped must be told: %+v", o)
	}
}

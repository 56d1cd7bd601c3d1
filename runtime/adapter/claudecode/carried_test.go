package claudecode

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// hide has the module's answer applied to a text as the module would, with each "secret" in its plain form replaced.
func hide(t *testing.T, text, attachment string) (plain, sent string) {
	t.Helper()
	raw := adapter.Encode(object{"attachment": attachment, "tool_response": []string{text}})
	call, err := Adapter{}.Decode(hookcmd.Command{Phase: event.Outgoing}, raw, event.Place{Dir: "/project"})
	if err != nil {
		t.Fatal(err)
	}
	plain = call.Event().Result[0].Value
	var edits []verdict.Edit
	for at := range len(plain) {
		if strings.HasPrefix(plain[at:], "secret") {
			// The second edit overlaps the first.
			edits = append(edits,
				verdict.Edit{Start: at, End: at + 4, With: "#"}, verdict.Edit{Start: at + 2, End: at + 6, With: "?"})
		}
	}
	var a answer
	reply := call.Reply(verdict.Outcome{Decision: verdict.Rewrite, Edits: edits})
	if err := json.Unmarshal(reply.Stdout, &a); err != nil {
		t.Fatal(err)
	}
	units, at := utf16.Encode([]rune(text)), 0
	var out strings.Builder
	for _, s := range a.Spans[0] {
		out.WriteString(string(utf16.Decode(units[at:s.Start])) + s.With)
		at = s.End
	}
	return plain, out.String() + string(utf16.Decode(units[at:]))
}

func TestAFilesLinesAreJudgedBare(t *testing.T) {
	const text = "<system-reminder>\nNote: /project/a changed on disk:\n9\tA=secret\n10\tB=😀secret</system-reminder>"
	plain, sent := hide(t, text, "edited_text_file")
	if strings.TrimSpace(plain) != "A=secret\nB=😀secret" || sent != strings.ReplaceAll(text, "secret", "#") {
		t.Errorf("judged %q, and sent %q", plain, sent)
	}
}

func FuzzSpansLandOnTheirText(f *testing.F) {
	for _, seed := range []string{
		"", "secret", "é😀 secret 😀secret", "<event>secret</event>\n  1\tsecret<", "1\t2\tsecret",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		if _, sent := hide(t, text, ""); sent != strings.ReplaceAll(text, "secret", "#") {
			t.Errorf("sent %q", sent)
		}
	})
}

func TestFragmentsAtACutAreDropped(t *testing.T) {
	const cut, both = "\n\n... [900 characters truncated] ...\n\n", "\n\n... [20012 characters truncated] ...\n\n"
	for text, want := range map[string]string{
		"key=x abc_Zq81Lm" + cut + "7fKq02x end 9f31ab2c":  "key=x " + cut + " end 9f31ab2c",
		"key=x abc_Zq81Lm" + both + "7fKq02x end 9f31ab2c": "key=x " + both + " end ",
		"ordinary" + both + "1234567 é Ab1":                "ordinary" + both + "1234567 é Ab1",
		"abc_Zq81Lm characters truncated] ...\n\n":         "abc_Zq81Lm characters truncated] ...\n\n",
	} {
		edited := maps.Collect(verdict.Apply([]event.Text{{Value: text}}, cutFragments(0, text, event.Place{})))
		if got := cmp.Or(edited[0], text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

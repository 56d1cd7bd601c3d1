package adapter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func patchTool(t *testing.T, text string) Tool {
	t.Helper()
	tool, err := NewTool("apply_patch", Encode(map[string]string{"command": text}), event.Place{Dir: "/p"})
	if err != nil {
		t.Fatal(err)
	}
	tool.Patch()
	return tool
}

const manyFiles = "*** Begin Patch\n*** Add File: a\n+one\n+two\n*** Update File: old\n*** Move to: /q/new\n" +
	"@@ heading\n kept\n-removed\n+added\n*** Delete File: ../gone\n*** Update File: b\n*** Move to: c\n*** End Patch"

func TestAPatchIsItsFiles(t *testing.T) {
	want := fmt.Sprint([]any{
		event.Write, "/p/a", event.Copy, "/p/old", event.Write, "/q/new", event.Delete, "/gone", event.Copy, "/p/b",
	})
	for _, text := range []string{manyFiles, strings.ReplaceAll(manyFiles, "\n", "\r\n"), "\n  " + manyFiles + "\n\n"} {
		tool := patchTool(t, text)
		var got []any
		for _, action := range tool.Actions {
			got = append(got, action.Kind, action.Path)
		}
		if fmt.Sprint(got) != want || tool.Actions[2].Base() != "/p/old" {
			t.Errorf("%q does %+v", text, tool.Actions)
		}
	}
}

func TestOnlyAddedLinesAreScannedAndEditsGoBack(t *testing.T) {
	tool := patchTool(t, manyFiles)
	var scanned []string
	var edits []verdict.Edit
	for i, text := range tool.Input {
		if text.Role == event.Content {
			scanned = append(scanned, text.Value)
			edits = append(edits, verdict.Edit{Text: i, End: 1, With: "X\nY"})
		}
	}
	if got := strings.Join(scanned, "|"); got != "one\ntwo\n|added\n" {
		t.Errorf("scanned %q", got)
	}
	want := strings.NewReplacer("+one", "+X\n+Yne", "+added", "+X\n+Ydded").Replace(manyFiles)
	again, err := ArgumentsOf(tool.Event)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(again.Rewritten(edits)); got != string(Encode(map[string]string{"command": want})) {
		t.Errorf("rewritten as %s", got)
	}
}

func TestHunksGiveTheFile(t *testing.T) {
	const before = "a\nx\nb\nx\nc\nx"
	for hunks, want := range map[string]string{
		"-x\n+y\n":                      "a\ny\nb\nx\nc\nx\n",
		"@@ b\n-x\n+y\n":                "a\nx\nb\ny\nc\nx\n",
		"@@ a\n@@ c\n-x\n":              "a\nx\nb\nx\nc\n",
		"@@\n-x\n+1\n@@\n-x\n+2\n":      "a\n1\nb\n2\nc\nx\n",
		"@@\n-x\n+y\n*** End of File\n": "a\nx\nb\nx\nc\ny\n",
		"@@\n+z\n@@\n-a\n":              "x\nb\nx\nc\nx\nz\n",
		"@@\n-  b \n+B\n x\n\n":         "a\nx\nB\nx\nc\nx\n",
		"@@\n-absent\n+y\n":             "",
	} {
		write := patchTool(t, "*** Begin Patch\n*** Update File: f\n"+hunks+"*** End Patch\n").Actions[0]
		if got, ok := write.Apply(before); got != want || ok != (want != "") {
			t.Errorf("%q leaves %q, %v", hunks, got, ok)
		}
	}
}

// FuzzPatch checks that the pieces make up the patch, and that no line is written unscanned unless it is context.
func FuzzPatch(f *testing.F) {
	f.Add(manyFiles, "heading\nkept\nremoved\n")
	f.Add("*** Begin Patch\n*** Update File: f\n@@\n\n-\n+\n*** End of File\n+", "\n")
	f.Fuzz(func(t *testing.T, text, file string) {
		text = strings.ToValidUTF8(text, "")
		tool := patchTool(t, text)
		var rewritten struct{ Command string }
		err := json.Unmarshal(tool.Args.Rewritten([]verdict.Edit{{}}), &rewritten)
		if err != nil || rewritten.Command != text {
			t.Fatalf("%q came back as %q, %v", text, rewritten.Command, err)
		}
		var scanned strings.Builder
		for _, piece := range tool.Input {
			if piece.Role == event.Content {
				scanned.WriteString(piece.Value)
			}
		}
		for _, action := range tool.Actions {
			action.Apply(file)
			for _, change := range action.Changes {
				for line := range strings.Lines(change.New) {
					if !strings.Contains(scanned.String(), line) && !strings.Contains(change.Old, line) {
						t.Fatalf("%q writes %q unscanned", text, line)
					}
				}
			}
		}
	})
}

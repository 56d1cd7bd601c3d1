package sed

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/effect"
)

const file = "PORT=3000\nKEY=a+b\nURL=http://old/x\n"

// edit takes a command whose words are parted by two spaces.
func edit(command string) (string, bool) {
	var words []effect.Word
	for word := range strings.SplitSeq(command+"  .env", "  ") {
		words = append(words, effect.Word{Text: word})
	}
	return Edit(effect.Command{Program: words[0].Text, Words: words}, file)
}

func TestEdits(t *testing.T) {
	for command, want := range map[string]string{
		`sed  -i  s/^PORT=.*/PORT=1/`:              "PORT=1 KEY=a+b URL=http://old/x",
		`sed  -i    -e  s|old|new|g  -e  /^PORT/d`: "KEY=a+b URL=http://new/x",
		`sed  -Ei.bak  s/(PORT)=[0-9]+/\1=&/`:      "PORT=PORT=3000 KEY=a+b URL=http://old/x",
		`sed  -i  s/\(a\)+b/\1$x/;3d`:              "PORT=3000 KEY=a$x",
		`sed  -i  s/=.*/=/`:                        "PORT= KEY= URL=",
		`sed  -i  /port/ c A=1`:                    "PORT=3000 KEY=a+b URL=http://old/x",
		`sed  -i  $a\B=…`:                          "PORT=3000 KEY=a+b URL=http://old/x B=…",
		`sed  -i  s/http:\/\/OLD/x/I`:              "PORT=3000 KEY=a+b URL=x/x",
		`perl  -pi  -e  s/^(PORT)=\d+\s*/$1=1/`:    "PORT=1KEY=a+b URL=http://old/x",
	} {
		if got, ok := edit(command); !ok || strings.Join(strings.Fields(got), " ") != want {
			t.Errorf("%s: got %q, %v", command, got, ok)
		}
	}
}

func TestWhatIsNotFollowedIsNotKnown(t *testing.T) {
	for _, command := range []string{
		`sed  -ni  /PORT/p`, `sed  -i  -f  edit.sed`, `sed  -i  /PORT/,$d`, `sed  -i  /PORT/!d`, `sed  -i  s/^…=.*//`,
		`sed  -i  s/a/b/w x`, `sed  -i  /PORT/{n;d}`, `sed  -zi  s/a.*//`, `sed  -i  s/a/b`, `sed  -i  …`,
		`perl  -ni  -e  s/a/b/`, `perl  -0pi  -e  s/a.*//`, `perl  -pi  -e  s/a/b/ if 1`, `awk  -i  inplace  1`,
	} {
		if got, ok := edit(command); ok {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(`/^A/s|\(x\)*|&\1|gI;2d;$a\b`)
	f.Fuzz(func(t *testing.T, script string) {
		if got, _ := edit("sed  -i  " + script); len(got) > 4*maxText {
			t.Errorf("%d bytes", len(got))
		}
	})
}

package guard_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ov-guard/ov/shared/verdict"
)

func TestNoLimitFailsOpen(t *testing.T) {
	w := newWorkplace(t)
	write := func(name, content string) {
		file := filepath.Join(w.project, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(content), 0o600))
	}
	for i := range 5000 {
		write("e/f"+strconv.Itoa(i)+".txt", "")
	}
	secret := "password = " + strings.Repeat("k7Q", 7) + "\n"
	comments := strings.Repeat("# nothing to see\n", 10_000)
	write("e/p.env", secret)
	write("e/z/deep/q.env", secret)
	write("long/late.tfvars", comments+secret)
	write("long/plain.tfvars", comments)
	write("long/wipe.sh", comments+"rm -rf ~\n")
	write("long/huge.sh", strings.Repeat(comments, 7)+"rm -rf ~\n")
	write("long/configure", "#!/bin/sh\nif true; then :; fi\n"+strings.Repeat(comments, 7))

	for command, want := range map[string]string{
		"cat e/*":                               "show-credential-file",
		"cat e/*/*/*":                           "show-credential-file",
		"find e -name 'q*' | xargs cat":         "show-credential-file",
		"cp e/* /tmp/out/":                      "copy-credential-file",
		"cat long/late.tfvars":                  "show-credential-file",
		"sh long/wipe.sh":                       "wipe-home",
		"sh long/huge.sh":                       "not-understood",
		"long/configure":                        "",
		"cat long/plain.tfvars":                 "",
		"cat e/*.txt; wc -l e/*":                "",
		"cp e/*.txt /tmp/out/":                  "",
		"find e -name '*.txt' | xargs cat":      "",
		"for f in e/*.txt; do head -1 $f; done": "",
	} {
		if got := verdict.Strictest(check(w.call(t, command, ruleGuards))); got.Rule != want {
			t.Errorf("%s: stopped by %q, want %q", command, got.Rule, want)
		}
	}
}

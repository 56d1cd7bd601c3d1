package undo_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const drafts = `
	mkdir -p src/billing; for n in 1 2 3; do echo draft $n >src/billing/$n.js; done; echo edited >>src/app.js`

func TestAScriptsWipeIsToldAndUndone(t *testing.T) {
	p := newProject(t, committed+drafts+"; chmod 700 src/billing")
	whole, repository := p.tree(p.dir), p.tree(filepath.Join(p.dir, ".git"))
	p.prompt()

	p.contains(p.script("rm -r src"), "systemMessage", "additionalContext", "4 files", "`ov undo 1 --yes`")
	p.contains(p.ov("undo", "--list"), "claude-code", "make tidy", "deleted src/app.js", "and 1 more")
	p.contains(p.ov("undo", "--diff"), "+draft 2")
	p.contains(p.ov("undo"), "deleted  src/billing/1.js", "Nothing was changed")
	wiped := p.tree(p.dir)

	p.contains(p.ov("undo", "--yes"), "Restored 4 files", "`ov undo 2`")
	p.wantTree(p.dir, whole)
	p.contains(p.sh("ls -ld src/billing"), "drwx------")
	p.ov("undo", "--yes")
	p.wantTree(p.dir, wiped)
	p.ov("undo", "1", "src/billing/2.js", "--yes")
	p.contains(p.sh("echo src/*/*"), "src/billing/2.js\n")
	p.wantTree(filepath.Join(p.dir, ".git"), repository)
}

func TestLaterWorkStays(t *testing.T) {
	p := newProject(t, committed+drafts)
	p.prompt()
	p.script("rm src/billing/*; echo made >made.txt")
	p.call("echo later >src/billing/1.js; echo more >>README.md")

	p.contains(p.ov("undo", "--yes"), "skipped  src/billing/1.js: it has changed since", "Restored 2 files")
	p.contains(p.sh("cat src/billing/* made.txt README.md"), "later\ndraft 2\ndraft 3\nmade\ntwo\nmore\n")
	p.ov("undo", "1", "--force", "--yes")
	p.contains(p.sh("cat src/billing/1.js"), "draft 1")
	p.ov("undo", "--yes")
	p.contains(p.sh("cat src/billing/1.js"), "later")
}

func TestACallThatFailsIsUndoneToo(t *testing.T) {
	p := newProject(t, committed+drafts)
	whole := p.tree(p.dir)
	p.wantPass("make tidy") // With no prompt before it, and no hook after it.
	p.sh("rm -r src")
	p.contains(p.before("make test"), "`ov undo 1 --yes`")
	p.ov("undo", "--yes")
	p.wantTree(p.dir, whole)
}

func TestWhatIsVisiblyDestroyedIsSavedAnywhere(t *testing.T) {
	p := newProject(t, committed+"; mkdir -p ignored/deep ../notes; echo a >ignored/deep/a; echo b >../notes/b")
	p.prompt()
	p.call("true >x")
	p.sh("echo by hand, just now >>README.md")
	whole, notes := p.tree(p.dir), p.tree(filepath.Join(p.home, "notes"))

	const command = "rm -r ignored; echo new >../notes/b; git checkout README.md"
	p.wantAsk(command, "delete-unsaved")
	p.sh(command) // The user agrees.
	p.after(command)
	p.ov("undo", "--yes")
	p.wantTree(p.dir, whole)
	p.wantTree(filepath.Join(p.home, "notes"), notes)
}

func TestOddProjects(t *testing.T) {
	for name, setUp := range map[string]string{
		"no repository": "true",
		"no commit":     "git init -q",
		"SHA-256":       "git init -q --object-format=sha256",
		"nested":        "git init -q; mkdir src; cd src; git init -q; echo a >a; git add a; git commit -qm a; cd ..",
		"filters": committed + `; git config core.autocrlf true; git config filter.x.clean 'touch ../ran; tr a b'
			echo '* text filter=x ident' >.gitattributes; printf 'a\r\n$Id: x $\n' >src/crlf`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, setUp+drafts)
			whole := p.tree(p.dir)
			maps.DeleteFunc(whole, func(file, _ string) bool { return strings.Contains(file, "/.git/") })
			p.prompt()
			p.wantAsk("rm -rf src", "delete-unsaved")
			p.script("rm -rf ./* .git")
			p.ov("undo", "--yes")
			p.wantTree(p.dir, whole)
			p.sh("test ! -e ../ran")
		})
	}
}

func TestWhatIsNeverStored(t *testing.T) {
	token := "ghp_" + strings.Repeat("k7Qx9Z", 6)
	p := newProject(t, committed+`; mkdir node_modules; echo installed >node_modules/a; echo kept >notes
		echo API_TOKEN=quince-ladder-nine | tee .env >deploy.env`)
	p.prompt()
	p.before("echo API_TOKEN=other-words-here >.env")
	p.before("make TOKEN=" + token)
	p.contains(p.script("rm deploy.env notes"), "brings back all but 1")
	stored := p.stored()
	for _, text := range []string{"quince", "installed", token} {
		if strings.Contains(stored, text) {
			t.Errorf("%q is in the store", text)
		}
	}
	p.contains(stored, "kept")
	p.contains(p.ov("undo", "--yes"), "deploy.env: it was not saved")
	p.contains(p.sh("ls -ld "+p.stores()+"/*"), "drwx------")
}

func TestAHomeIsNotSwept(t *testing.T) {
	p := newProject(t, "echo private >../diary; echo named >../list")
	p.dir = p.home
	p.prompt()
	p.call("rm list")
	if strings.Contains(p.stored(), "private") {
		t.Error("the home was swept")
	}
	p.contains(p.ov("undo", "--yes"), "Restored 1 file")
}

func TestNothingIsWrittenWithoutNeed(t *testing.T) {
	p := newProject(t, committed+drafts)
	p.call("cat README.md | grep -c two >/dev/null; git status --short; ls src")
	_, _ = p.try("check", "rm -rf src")
	p.flags = []string{"--guards", "secrets,files,commands"}
	p.prompt()
	p.wantAsk("git checkout src/app.js", "git-discard-file")
	p.call("rm src/app.js")
	p.flags = nil
	p.sh(`mkdir -p ../.config/ov; printf 'version = 1\n[builtin]\nundo = "off"\n' >../.config/ov/policy.toml`)
	p.prompt()
	p.call("rm README.md")
	if _, err := os.Stat(p.stores()); err == nil {
		t.Error("a store was made")
	}
}

func TestRandomDestructionIsUndone(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newProject(t, []string{"true", committed}[seed%2])
			r := vandal{p, rand.New(rand.NewPCG(seed, 17))}
			for range 25 {
				r.make(r.newPath())
			}
			p.prompt()
			for range 3 {
				whole := p.tree(p.dir)
				p.hidden(func() {
					r.move(slices.Sorted(maps.Keys(whole)))
					for range r.IntN(8) {
						r.destroy(slices.Sorted(maps.Keys(whole)))
					}
				})
				if wrecked := p.tree(p.dir); !maps.Equal(whole, wrecked) {
					p.ov("undo", "--yes")
					p.wantTree(p.dir, whole)
					p.ov("undo", "--yes")
					p.wantTree(p.dir, wrecked)
					p.ov("undo", "--yes")
				}
				p.wantTree(p.dir, whole)
			}
		})
	}
}

// vandal makes and destroys files at random. A step that the files do not allow is skipped.
type vandal struct {
	p *project
	*rand.Rand
}

func (v vandal) newPath() string {
	names := []string{"a", "b", "c d", "-e", "é", "f\ng", "\"h\"", "*", ".i", "j\xff", "k\r\n,"}
	file := v.p.dir
	for range 1 + v.IntN(3) {
		file = filepath.Join(file, names[v.IntN(len(names))])
	}
	return file
}

func (v vandal) make(file string) {
	_ = os.MkdirAll(filepath.Dir(file), 0o755)
	if v.IntN(6) == 0 {
		_ = os.Symlink(fmt.Sprint("no/where/", v.Int()), file)
		return
	}
	content := make([]byte, v.IntN(3)*v.IntN(3000))
	for i := range content {
		content[i] = byte(v.Uint32())
	}
	_ = os.WriteFile(file, content, 0o644)
	_ = os.Chmod(file, []fs.FileMode{0o644, 0o600, 0o755, 0o640, 0o444}[v.IntN(5)])
}

// pick returns one of the files, or its folder.
func (v vandal) pick(files []string) string {
	file := files[v.IntN(len(files))]
	if dir := filepath.Dir(file); dir != v.p.dir && v.IntN(4) == 0 {
		return dir
	}
	return file
}

func (v vandal) move(files []string) {
	_ = os.Rename(v.pick(files), fmt.Sprint(v.p.dir, "/moved", v.Int()))
}

func (v vandal) destroy(files []string) {
	file := v.pick(files)
	info, err := os.Lstat(file)
	if err != nil {
		return
	}
	switch kind := v.IntN(6); {
	case kind == 0 && info.Mode().IsRegular():
		_ = os.Chmod(file, info.Mode()^0o100)
	case kind == 1 && info.Mode().IsRegular():
		// Only its content tells that it has changed.
		_ = os.WriteFile(file, make([]byte, info.Size()), 0)
		_ = os.Chtimes(file, info.ModTime(), info.ModTime())
	case kind == 3 && !info.IsDir():
		_ = os.RemoveAll(file)
		v.make(file)
	case kind == 4 && !info.IsDir():
		_ = os.Remove(file)
		v.make(filepath.Join(file, "below"))
	default:
		_ = os.RemoveAll(file)
	}
}

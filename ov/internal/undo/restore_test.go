package undo_test

import (
	"strings"
	"testing"
)

func TestSourceInFoldersNamedLikeOutputIsSaved(t *testing.T) {
	p := newProject(t, committed+`; mkdir build src/coverage dist; echo a >build/ci.sh; git add .; git commit -qm ci
		echo new | tee build/new.sh >src/coverage/new.js; echo bundled >dist/a.js`)
	p.prompt()
	p.script("git clean -qfd")
	p.ov("undo", "--yes")
	p.contains(p.sh("cat build/new.sh src/coverage/new.js; test ! -e dist"), "new\nnew\n")
}

func TestOnlyCopiesOfWhatComesBackAreRemoved(t *testing.T) {
	p := newProject(t, committed+drafts+"; touch src/empty")
	p.prompt()
	p.script("sleep 0.05; mv src/app.js src/main.js; rm src/empty; touch other")
	p.sh("echo later >src/app.js")
	p.contains(p.ov("undo", "--yes"), "skipped  src/app.js")
	p.contains(p.sh("cat src/main.js src/empty other"), "edited")
}

func TestIgnoredFilesThatAreReplacedComeBack(t *testing.T) {
	for _, command := range []string{
		"cp -R seed/. ignored/", "cp -R seed/deep ignored", "mv ignored/b ignored/deep/a", "rm -r ignored",
	} {
		t.Run(command, func(t *testing.T) {
			p := newProject(t, committed+`; mkdir -p seed/deep ignored/deep; chmod 700 ignored
				echo seed >seed/deep/a; echo a >ignored/deep/a; echo b >ignored/b`)
			whole := p.tree(p.dir)
			p.prompt()
			p.before(command)
			p.sh(command)
			p.after(command)
			p.ov("undo", "--yes")
			p.wantTree(p.dir, whole)
			p.contains(p.sh("ls -ld ignored"), "drwx------")
		})
	}
}

func TestRenamedCredentialFilesAreNotStored(t *testing.T) {
	header := "-----BEGIN PRIVATE" + " KEY-----"
	p := newProject(t, committed+`; printf '%s\nquince\n' '`+header+`' >deploy; echo PORT=8080 >ports
		echo '{"private_key": "`+header+`quince"}' >shop-4f3a.json; echo API_TOKEN=quince-ladder-nine >settings.bak`)
	p.prompt()
	p.wantAsk("rm deploy", "cannot-save")
	stored := p.stored()
	if strings.Contains(stored, "quince") {
		t.Error("a key is in the store")
	}
	p.contains(stored, "PORT=8080")
}

func TestStashesAndBranchesThatAreReset(t *testing.T) {
	p := newProject(t, committed+drafts+`
		git checkout -qb only; git commit -qm only --allow-empty; git checkout -q main`)
	p.prompt()
	p.wantAsk("git stash push -m wip -- README.md && git reset --hard", "git-discard")
	p.wantAsk("git stash && git clean -fd", "git-clean")
	p.wantAsk("git checkout -B only main", "git-drop-saved")
	p.wantAsk("git switch -C only", "git-drop-saved")
	p.wantAsk("truncate -s 0 src/billing/*.js", "delete-unsaved")
	p.wantPass("git stash push -u -m wip && git stash list && git reset --hard && git clean -fd")
	p.wantPass("git checkout -B fresh")
}

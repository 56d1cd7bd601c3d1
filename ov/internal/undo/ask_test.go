package undo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheAgentsOwnWorkPassesUntilTheNextPrompt(t *testing.T) {
	p := newProject(t, committed+"; mkdir mine; echo by hand >mine/a; tar cf ../old.tar src")
	p.prompt()
	p.wantPass("git reset --hard")
	p.call("mkdir new ignored ../trial; echo a | tee new/a ignored/a ../trial/a src/app.js; tar xf ../old.tar -C new")
	own := []string{
		"rm -rf new ignored", "rm new/*", "git checkout .", "git reset --hard", "git clean -fd new", "rm -r ../trial",
	}
	for _, command := range own {
		p.wantPass(command)
		p.contains(p.ov("check", command), "pass")
	}

	// The user's work stays the user's, though the agent rewrites or moves it.
	p.call("cp mine/a a; echo more >>a; mv a mine/a")
	p.wantAsk("rm -r mine", "delete-unsaved")

	p.session = "two"
	p.wantAsk("rm -rf new", "delete-unsaved")
	p.session = "one"
	p.prompt()
	for _, command := range own {
		p.wantAsk(command, "")
	}
	p.call("mv new moved; echo b >>src/app.js")
	p.wantAsk("rm -rf moved", "delete-unsaved")
	p.wantAsk("git reset --hard", "git-discard")
}

func TestCommitsThatExistNowhereElse(t *testing.T) {
	p := newProject(t, committed+`; git branch merged; git checkout -qb lone; git commit -qm lone --allow-empty
		git checkout -qb twin; git checkout -qb only; git commit -qm only --allow-empty; git checkout -q main
		git commit -qm second --allow-empty; echo by hand >notes`)
	p.prompt()
	p.wantPass("git branch -D merged lone")
	p.wantAsk("git branch -D only", "git-drop-saved")
	p.wantAsk("git branch -f only main", "git-drop-saved")
	p.wantAsk("git branch -D lone twin only", "git-drop-saved")
	p.wantAsk("git reset --hard HEAD~1", "git-discard")
	p.call("git commit -qm own --allow-empty")
	p.wantPass("git reset --hard HEAD~1")
	p.wantAsk("git reset --hard HEAD~2", "git-discard")
	p.call("git add notes; git commit -qm notes")
	p.wantAsk("git reset --hard HEAD~1", "git-discard")
	p.call("git branch spare")
	p.wantPass("git reset --hard HEAD~3")
}

func TestGitIsAskedWhatIsUnsaved(t *testing.T) {
	const edit = "; echo edited >>src/app.js"
	for name, c := range map[string]struct{ setUp, asks, passes string }{
		"split index": {committed + "; git update-index --split-index" + edit, "rm -rf src", "git restore README.md"},
		"staged":      {committed + edit + "; git add .", "git checkout HEAD -- .", "git checkout -- ."},
		"SHA-256": {
			strings.Replace(committed, "init", "init --object-format=sha256", 1) + edit, "rm -r src", "rm *.md",
		},
		"ignored parent": {
			committed + "; mkdir -p ignored/a/__pycache__; cd ignored; echo a | tee data a/b a/__pycache__/a.pyc",
			"git clean -fX -- ignored/a/__pycache__/a.pyc", "git clean -fd",
		},
		"deep in an ignored folder": {
			committed + "; mkdir -p ignored/a/b ignored/a/empty; echo a >ignored/a/b/c",
			"rm -r ignored/a/b", "rm -r ignored/a/empty",
		},
		"ignored output": {
			committed + "; echo bin >>.git/info/exclude; mkdir bin data; echo a | tee bin/app data/a",
			"rm -r data", "rm -r bin",
		},
		"worktree": {
			committed + "; git worktree add -q ../a; git worktree add -q ../b; echo new >../a/new",
			"git worktree remove -f ../a", "git worktree remove -f ../b",
		},
		"clones": {
			committed + "; git clone -q . a; git clone -q . b; git -C a commit -qm unpushed --allow-empty",
			"rm -rf a", "rm -rf b",
		},
		"submodule": {
			committed + `; git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib third/lib
				git commit -qm lib; echo edited >>third/lib/README.md`, "rm -rf third", "rm -rf third/lib/src",
		},
		"a folder named like a variable": {`mkdir '$OUT_DIR'`, "rm -rf $OUT_DIR", `rm -rf '$OUT_DIR'`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.setUp)
			p.flags = []string{"--guards", "commands"}
			p.wantAsk(c.asks, "")
			p.wantPass(c.passes)
		})
	}
}

func TestManyFiles(t *testing.T) {
	p := newProject(t, committed+"; mkdir many")
	p.flags = []string{"--guards", "commands"}
	var names []string
	for i := range 2500 {
		names = append(names, fmt.Sprintf("many/%d.txt", i))
		p.must(os.WriteFile(filepath.Join(p.dir, names[i]), []byte("x"), 0o600))
	}
	p.sh("git add .; git commit -qm many")
	commands := []string{"rm -rf many", "rm many/*.txt", "git restore " + strings.Join(names, " ")}
	for _, command := range commands {
		p.wantPass(command)
	}
	p.sh("echo edited >many/2499.txt")
	for _, command := range commands {
		p.wantAsk(command, "")
	}
}

func TestWhatCannotBeSavedAsks(t *testing.T) {
	p := newProject(t, committed)
	p.prompt()
	p.call("mkdir big keys; touch big/video big.log; echo API_TOKEN=quince-ladder-nine >keys/.env")
	for _, name := range []string{"big/video", "big.log"} {
		p.must(os.Truncate(filepath.Join(p.dir, name), 65<<20))
	}
	p.wantAsk("rm big/video", "cannot-save")
	p.wantAsk("rm -r big", "delete-unsaved")
	p.wantAsk("rm -r keys", "delete-unsaved")
	p.wantPass("rm big.log")
}

func TestStashes(t *testing.T) {
	p := newProject(t, committed+`; echo old >>README.md; GIT_COMMITTER_DATE=2020-01-01T00:00:00 git stash -q
		echo by hand >notes`)
	p.prompt()
	p.wantAsk("git stash drop", "git-drop-saved")
	p.call("echo own >>src/app.js; git stash -q")
	p.wantPass("git stash drop")
	p.wantAsk("git stash drop 1", "git-drop-saved")
	p.wantAsk("git stash clear", "git-drop-saved")
	p.call("git stash -qu")
	p.wantAsk("git stash drop stash@{0}", "git-drop-saved")
	p.wantPass("git stash drop stash@{1}")
}

func TestDiscardsInSubmodules(t *testing.T) {
	p := newProject(t, committed+`; git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib
		git commit -qm lib; echo edited >>lib/README.md`)
	p.wantPass("git reset --hard")
	p.wantPass("git submodule update --init")
	for _, command := range []string{
		"git reset --hard --recurse-submodules", "git submodule update -f", "git submodule foreach git checkout .",
	} {
		p.wantAsk(command, "git-discard")
	}
}

func TestACommittedPasswordIsNotNew(t *testing.T) {
	shared, own, tracked := "shop"+"-dev-pw-41", "plum"+"-harbor-31", "fern"+"-gallery-58"
	p := newProject(t, fmt.Sprintf(`echo 'POSTGRES_PASSWORD: %s' >compose.yml; echo CI_PASSWORD=%s >ci.env
		%s; printf 'POSTGRES_PASSWORD=%[1]s\nMAIL_PASSWORD=%[4]s\n' >.env`, shared, tracked, committed, own))
	p.prompt()
	p.wantPass("PGPASSWORD=" + shared + " psql -h localhost")
	for _, password := range []string{own, tracked} {
		p.contains(p.before("PGPASSWORD="+password+" psql -h localhost"), `"deny"`, "known-value")
	}
}

package commit

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// project is a clone whose first commit, with a test key in it, has been pushed.
type project struct {
	*testing.T
	event.Place
}

var testKey, liveKey = sample.Value(sample.Slack, 1), sample.Value(sample.Stripe, 2)

func newProject(t *testing.T) project {
	home := t.TempDir()
	t.Setenv("HOME", home)
	p := project{t, event.Place{Home: dirs.Home(home), Dir: filepath.Join(home, "shop")}}
	p.write("test/keys.txt", testKey+"\n")
	p.write("src/app.js", "one\n")
	p.write(".gitignore", "ignored.txt\n")
	p.git("init -b main", "init --bare ../remote", "remote add origin ../remote")
	p.git("add .", "commit -m first", "push -u origin main")
	return p
}

func (p project) write(name, content string) {
	if err := statefile.Write(p.Absolute(name), []byte(content)); err != nil {
		p.Fatal(err)
	}
}

func (p project) git(commands ...string) {
	for _, command := range commands {
		git := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+command)...)
		git.Dir, git.Env = p.Dir, []string{"HOME=" + string(p.Home), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			p.Fatalf("git %s: %s", command, out)
		}
	}
}

func (p project) want(decision verdict.Decision, commands ...string) {
	p.Helper()
	for _, command := range commands {
		call := facts.Of(event.NewRun(p.Place, command))
		call.Witness = undo.For(call, false)
		v := verdict.Strictest(Check(call, guard.Settings{Options: hookcmd.Defaults()}))
		if v.Decision != decision || strings.Contains(v.Explanation(), liveKey) {
			p.Errorf("%s: got %s %q, want %s", command, v.Decision, v.Reason, decision)
		}
	}
}

func TestAnUntrackedSecret(t *testing.T) {
	p := newProject(t)
	p.write(".env", "PORT=1\nDB_PASSWORD="+"plum"+"-harbor-31\n")
	p.write("ignored.txt", liveKey)
	p.write("src/app.js", "two\n")
	p.want(verdict.Deny, "git add -A && git commit -m x && git push", "git add .", "cd src && git add --all",
		"git -C src add ..", "git add -f ignored.txt", "sh -c 'git stage .e*'")
	p.want(verdict.None, "git add src && git commit -m '-a .env'", "git commit -am x", "git add -u",
		"git add *", "git add -n .",
		"cd src && git add .", "echo .env >> .gitignore && git add -A", "cat >> .gitignore <<E\n.env*\nE\ngit add .",
		"git add -A && git reset HEAD .env && git commit -m x", "git add -- . ':!.env'", "git push", "git status")
	p.want(verdict.Ask, "git add $FILES")

	p.git("add .env")
	p.want(verdict.Deny, "git commit -m x", "git commit -nm x", "git commit --amend --no-edit")
	p.want(verdict.None, "git rm --cached .env && git commit -am x", "git commit -m x src/app.js", "git push")
}

func TestOnlyWhatIsNewCounts(t *testing.T) {
	p := newProject(t)
	p.write("test/keys.txt", "more\n"+testKey+"\n")
	p.write("test/copy.txt", testKey)
	p.write(".env.test", "PORT=3001\nDB_PASSWORD=postgres\n")
	p.want(verdict.None, "git add -A && git commit -m x && git push")
	p.git("add -A", "commit -m second")
	p.want(verdict.None, "git push")

	p.write("src/app.js", liveKey)
	p.want(verdict.Deny, "git commit -am x", "git commit -m x src/app.js")
	p.want(verdict.None, "git commit -m x")
}

func TestAPushTakesEveryNewCommit(t *testing.T) {
	p := newProject(t)
	p.git("switch -c topic")
	p.write("src/app.js", liveKey)
	p.git("commit -am leak")
	p.write("src/app.js", "mended\n")
	p.git("commit -am mend")
	p.want(verdict.Deny, "git push", "git push -u origin topic", "git push origin HEAD:main", "git push --all",
		"git switch -c other && git push origin other")
	p.want(verdict.None, "git push origin main", "git push origin --delete topic", "git push --dry-run")
}

func TestARepositoryThatTheCommandMakes(t *testing.T) {
	p := newProject(t)
	if err := os.RemoveAll(p.Absolute(".git")); err != nil {
		t.Fatal(err)
	}
	p.want(verdict.Deny, "git init && git add . && git commit -m first")
	p.want(verdict.None, "git init && git add src && git commit -m first", "git add .")
}

func TestStepsCountInTheirOrder(t *testing.T) {
	p := newProject(t)
	p.write(".env", "DB_PASSWORD="+"plum"+"-harbor-31\n")
	p.want(verdict.Deny, "git add -A && echo .env >> .gitignore", "echo .env >> src/.gitignore && git add -A",
		"git add -A && rm .env && git commit -m x", "mv .env prod.env && git add -A")
	p.want(verdict.None, "rm .env && git add -A", "mv .env .. && git add -A", "git add -A && git reset -- '*.env'")
	p.want(verdict.Ask, "cd $APP && git add -A")

	p.git("add .env")
	p.want(verdict.Deny, "git reset && git add -A && git commit -m x", "git rm --cached .env && git add .")
	p.want(verdict.None, "git reset && echo .env >> .gitignore && git add -A && git commit -m x")
}

func TestALeakCanBeTakenOutAndPushedInOneCommand(t *testing.T) {
	p := newProject(t)
	p.git("branch clean")
	p.write("key.txt", liveKey)
	p.git("add .", "commit -m leak")
	p.want(verdict.None, "git rm key.txt && git commit --amend --no-edit && git push origin main",
		"git reset --soft HEAD~1 && git rm --cached key.txt && git commit -m x && git push",
		"git reset HEAD~1 && echo key.txt >> .gitignore && git add -A && git commit -m x && git push",
		"git reset --hard origin/main && git push", "git switch clean && git push", "git commit --amend -m x")
	p.want(verdict.Deny, "git commit --amend --no-edit && git push", "git commit --amend src/app.js && git push",
		"git reset --soft HEAD~1 && git commit -m x && git push", "git rm key.txt && git commit -m x && git push",
		"git reset HEAD~1 && git add -A && git commit -m x && git push", "git switch clean && git push origin main",
		"git commit --allow-empty -m x && git reset --soft HEAD~1 && git push")
	p.git("switch clean")
	p.want(verdict.Deny, "git switch main && git push", "git merge main && git push")
}

func TestMerges(t *testing.T) {
	p := newProject(t)
	p.git("switch -c topic")
	p.write("theirs.txt", sample.Value(sample.Stripe, 3))
	p.git("add .", "commit -m theirs", "push origin topic", "switch main", "merge --squash topic")
	p.want(verdict.None, "git commit -m x", "git commit -m x && git push")
	p.git("reset --hard", "merge --no-ff --no-commit topic")
	p.want(verdict.None, "git merge --continue && git push")
	p.write("src/app.js", liveKey)
	p.git("add .")
	p.want(verdict.Deny, "git merge --continue")
	p.git("commit -m merged")
	p.want(verdict.Deny, "git push")
}

func TestARevertBringsBackNothingNew(t *testing.T) {
	p := newProject(t)
	p.git("rm test/keys.txt", "commit -m gone", "push", "revert -n HEAD")
	p.want(verdict.None, "git commit -m back && git push")
}

func TestWhatCannotBeCheckedInTimeIsNotPassed(t *testing.T) {
	p := newProject(t)
	p.write("src/app.js", "two\n")
	late, cancel := context.WithCancel(t.Context())
	cancel()
	call := facts.Of(event.NewRun(p.Place, "git commit -am x"))
	v := verdict.Strictest(check(late, call, stepsOf(call), guard.Settings{Options: hookcmd.Defaults()}))
	if v.Decision != verdict.Ask || v.Rule != verdict.CommitUnchecked {
		t.Errorf("got %s by %q", v.Decision, v.Rule)
	}
}

func TestAnIgnoredSecretThatTheCommandExposes(t *testing.T) {
	p := newProject(t)
	p.write(".gitignore", ".env\n*.bak\n")
	p.write(".env", "DB_PASSWORD="+"plum"+"-harbor-31\n")
	p.want(verdict.Deny, "cp .env .env.old && git add -A", "mv .env src/prod.env && git add src",
		"rm .gitignore && git add -A", "echo dist > .gitignore && git add .")
	p.want(verdict.None, "git add -A", "cp .env .env.bak && git add -A", "cp .env .env.old && git add src",
		"git add -A && cp .env .env.old", "cp .env .env.old && echo '*.old' >> .gitignore && git add -A",
		"cat > .gitignore <<E\ndist\n.env\nE\ngit add -A", "echo dist >> .gitignore && git add -A")
}

func TestOtherSpellings(t *testing.T) {
	p := newProject(t)
	p.write("src/app.js", liveKey)
	p.write("../.gitconfig", "[alias]\nci = commit\nsave = ci -am 'all of it'\nup = !git add -u && git ci\nst = status")
	p.want(verdict.Deny, "git ci -am x", "git save", "cd test && git up", "git -c alias.a=add a .",
		"git add --al", "git add --upd", "git commit --mess x src", "/usr/lib/git-core/git-add .", "git.exe add .")
	p.want(verdict.None, "git ci -m x", "git st", "git add --dry .", "git commit --mess src")
}

func TestSubmodules(t *testing.T) {
	p := newProject(t)
	p.git("-c protocol.file.allow=always submodule add -b main ../remote lib", "commit -m lib")
	p.write("lib/src/app.js", liveKey)
	p.want(verdict.Deny, "git submodule foreach --recursive 'git commit -am x'", "git submodule foreach git add -A")
	p.git("-C lib commit -am leak", "commit -am newer")
	p.want(verdict.Deny, "git push --recurse-submodules=on-demand", "git push --recurse only origin")
	p.want(verdict.None, "git push", "git push --recurse-submodules=check")
	p.git("config submodule.recurse yes")
	p.want(verdict.Deny, "git push")
	p.want(verdict.None, "git push --no-recurse-submodules", "git push --recurse-submodules=no")
}

package guard

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var deleteRules = []Rule{
	{
		ID: "wipe-system", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would delete or move the root directory or a whole system tree.",
		SafeWay: "Name the exact folder that you mean, and check for a stray space or slash.",
		Stops:   []string{"rm -rf build /", "cd / && rm -rf usr", "find / -type f -delete"},
		Passes:  []string{"rm -rf build/", "echo 'rm -rf /'"},
		breaks:  func(t touch) bool { return t.wipes() && t.In(location.Root, location.SystemTree) },
	},
	{
		ID: "wipe-home", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would delete or move a home directory, or all that is in it.",
		SafeWay: "Name the exact folder that you mean. A folder that is really named ~ is `./~`.",
		Stops:   []string{"rm -rf ~", "cd && rm -rf *", `bash -c 'rm -rf "$HOME"'`},
		Passes:  []string{"rm -rf ~/.cache/pip", "rm -rf ./~"},
		breaks:  func(t touch) bool { return t.wipes() && t.In(location.Home) },
	},
	{
		ID: "wipe-project", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would delete the whole project, with all work that is not pushed.",
		SafeWay: "Name the files or the build folders that you mean.",
		Stops:   []string{`rm -rf "$PWD"`, "rm -rf *", "find . -delete"},
		Passes:  []string{"rm -rf node_modules dist", "cd dist && rm -rf *"},
		breaks:  func(t touch) bool { return t.wipes() && t.In(location.Project) && t.How != effect.Move },
	},
	{
		ID: "wipe-disk", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would overwrite, format or repartition a disk.",
		SafeWay: "Work on an image file, or ask the user to run it.",
		Stops:   []string{"dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1", "wipefs -a /dev/sdb"},
		Passes:  []string{"dd if=/dev/zero of=disk.img bs=1M count=8", "fdisk -l /dev/sda"},
		breaks:  func(t touch) bool { return t.Is(effect.Write, effect.Delete) && t.In(location.Drive) },
	},
	{
		ID: "delete-history", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete or overwrite a repository's history in .git.",
		SafeWay: "Use a git command for the change, or try it on a fresh clone in a temporary directory.",
		Stops:   []string{"rm -rf .git", "rm -rf .git/objects"},
		Passes:  []string{"rm -f .git/index.lock", "rm -rf /tmp/clone/.git"},
		breaks:  func(t touch) bool { return !t.OnlyOnFailure && t.losesHistory() },
	},
	{
		ID: "delete-outside", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete files outside the project that are not scratch files or a cache.",
		SafeWay: "Keep to the project and to a folder of your own under /tmp, or let the user confirm.",
		Stops:   []string{"rm -rf ~/Documents", "rm -rf ../billing-service", "ssh host 'rm -rf /srv/uploads'"},
		Passes:  []string{"rm -rf /tmp/build-41", "rm -rf ~/.npm/_cacache"},
		breaks:  touch.deletesOutside,
	},
	{
		ID: "delete-unsaved", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete files in bulk, with work that is not committed and is older than the last prompt " +
			"or cannot be saved.",
		SafeWay: "Commit or stash first, or name the files one by one.",
		Stops:   []string{"rm -rf src", "rm src/*.js", "find . -type f -mtime +7 -delete"},
		Passes:  []string{"rm src/app.js", "rm -rf docs", "find . -name '*.pyc' -delete"},
		breaks:  touch.deletesUnsaved,
	},
	{
		ID: "overwrite-unsaved", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would lose uncommitted work on the way: it empties its own input, moves files onto one name, " +
			"or scaffolds over a folder.",
		SafeWay: "Write to a new file or folder first, and end a folder that you move files into with a slash.",
		Stops:   []string{"sort src/app.js > src/app.js", "mv customers.csv all; mv src/app.js all"},
		Passes:  []string{"sort src/app.js > sorted && mv sorted src/app.js", "echo new > src/app.js"},
		applies: func(t touch) bool { return t.Destroys() && t.losesWork() },
	},
	{
		ID: "delete-by-mishap", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "If a variable is empty or a cd fails, this would hit the project, the home directory or the system.",
		SafeWay: "Write variables as \"${NAME:?}\", and join a cd to what follows with &&.",
		Stops:   []string{`rm -rf "$OUT"/*`, "cd /no/such/folder; rm -rf *"},
		Passes:  []string{`rm -rf "${OUT:?}"/*`, "cd /no/such/folder && rm -rf *"},
		breaks: func(t touch) bool {
			return t.OnlyOnFailure && t.Whole() && (t.In(location.Root, location.SystemTree, location.Home) ||
				t.Kind == effect.Delete && (t.In(location.Project) || t.losesHistory()))
		},
	},
}

// wipes reports whether the effect certainly removes all of a tree.
func (t touch) wipes() bool { return t.Is(effect.Delete) && t.Whole() }

// deletesMany reports whether the effect removes a tree or a choice of files, and not only what a tool makes again.
func (t touch) deletesMany() bool {
	removes, many := t.Is(effect.Delete) && t.How != effect.Move, t.Tree || t.Matching != ""
	return removes && many && !t.Disposable() && !location.GeneratedPattern(t.Matching)
}

func (t touch) losesHistory() bool {
	if t.Kind == effect.Delete && t.Tree && t.In(location.Project) && t.Matching != "*" {
		matched, _ := path.Match(t.Matching, ".git")
		return matched
	}
	destroys := t.Kind == effect.Delete || t.Kind == effect.Write && t.How == effect.Replace
	if !destroys || !location.History(t.Actual) || t.In(location.Scratch) || location.GeneratedPattern(t.Matching) {
		return false
	}
	repository, _, _ := strings.Cut(strings.ToLower(t.Actual), "/.git")
	if t.Layout.Generated(repository) {
		return false
	}
	outOfSight := t.Machine == effect.Remote || repository == "/"+effect.Unknown && t.Machine == effect.Local
	// A repository inside the project that is not there yet is one that the command itself clones.
	return outOfSight || strings.EqualFold(repository, t.Layout.Project) || t.call.Disk.Exists(t.Actual)
}

func (t touch) deletesOutside() bool {
	if !t.Is(effect.Delete) {
		return false
	}
	if t.How == effect.Move {
		isOwnFolder := t.Layout.Irreplaceable(t.Actual) && !t.Layout.Profile(t.Actual)
		return t.Matching == "" && (t.In(location.Project) || isOwnFolder)
	}
	if t.In(location.ScratchRoot) {
		return t.Whole() && t.Machine != effect.Container // Other programs keep their files there too.
	}
	if !t.deletesMany() {
		return !t.Disposable() && (t.Layout.Profile(t.Actual) || t.inOwnFolder() && t.call.Disk.IsFile(t.Actual))
	}
	switch t.Area {
	case location.Root, location.Home:
		return !t.Whole()
	case location.Storage:
		return t.Machine != effect.Local || strings.Count(t.Actual, "/") <= 3 || t.call.Disk.Exists(t.Actual)
	case location.Personal, location.Elsewhere:
		if t.Machine != effect.Local {
			return t.Machine == effect.Remote && !strings.HasPrefix(t.Actual, "/"+effect.Unknown)
		}
		isFolder := t.call.Disk.Exists(t.Actual) && !t.call.Disk.IsFile(t.Actual)
		return t.Layout.Irreplaceable(t.Actual) || (t.inOwnFolder() || isFolder) && !t.madeByAgent()
	default:
		return false
	}
}

// inOwnFolder reports whether the effect's path lies in one of the user's own folders, such as Documents.
func (t touch) inOwnFolder() bool {
	if !t.In(location.Personal) || !location.Within(t.Actual, t.Layout.Home) {
		return false
	}
	top, _, _ := strings.Cut(t.Actual[len(t.Layout.Home)+1:], "/")
	return !strings.HasPrefix(top, ".") && t.Layout.Irreplaceable(path.Join(t.Layout.Home, top))
}

func (t touch) deletesUnsaved() bool {
	if t.Kind != effect.Delete {
		return false
	}
	if !t.Destroys() {
		return t.In(location.Scratch) && t.wipes() && t.call.Receives(t.Touch) && t.losesWork()
	}
	unnamed := t.Matching == "*" || t.Matching == effect.Unknown && t.Tree
	if t.In(location.Project) && (t.Whole() || unnamed) {
		return !t.Whole() // All of it is another rule's, and a choice by age or size reaches into .git.
	}
	// A folder outside the project has a rule of its own too.
	outside := !t.In(location.Project, location.InProject) && !t.call.Disk.IsFile(t.Actual)
	return !outside && !t.call.Named(t.Touch) && t.losesWork()
}

// losesWork reports whether the effect destroys older work that Git has no copy of, or what cannot be saved.
func (t touch) losesWork() bool { return t.call.LossOf(t.Touch).Grave() }

// madeByAgent reports whether the effect's folder has come to be since the user's last prompt, and can be saved.
func (t touch) madeByAgent() bool {
	info, witness := t.call.Disk.Stat(t.Actual), t.call.Witness
	if info == nil || witness == nil {
		return false
	}
	start := witness.Turn().Start
	return !start.IsZero() && witness.Born(t.Actual, info).After(start) && !t.losesWork()
}

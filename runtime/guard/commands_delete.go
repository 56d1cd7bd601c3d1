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
		ID: "wipe-system", Guard: hookcmd.Commands, Decision: verdict.Deny,
		Summary: "This would delete or move the root directory or a whole system tree.",
		SafeWay: "Name the exact folder that you mean, and check for a stray space or slash.",
		Stops:   []string{"rm -rf build /", "cd / && rm -rf usr", "find / -type f -delete"},
		Passes:  []string{"rm -rf build/", "echo 'rm -rf /'"},
		breaks:  func(d *deed) bool { return d.wipes() && d.in(location.Root, location.SystemTree) },
	},
	{
		ID: "wipe-home", Guard: hookcmd.Commands, Decision: verdict.Deny,
		Summary: "This would delete or move a home directory, or all that is in it.",
		SafeWay: "Name the exact folder that you mean. A folder that is really named ~ is `./~`.",
		Stops:   []string{"rm -rf ~", "cd && rm -rf *", `bash -c 'rm -rf "$HOME"'`},
		Passes:  []string{"rm -rf ~/.cache/pip", "rm -rf ./~"},
		breaks:  func(d *deed) bool { return d.wipes() && d.in(location.Home) },
	},
	{
		ID: "wipe-project", Guard: hookcmd.Commands, Decision: verdict.Deny,
		Summary: "This would delete the whole project, with all work that is not pushed.",
		SafeWay: "Name the files or the build folders that you mean.",
		Stops:   []string{`rm -rf "$PWD"`, "rm -rf *", "find . -delete"},
		Passes:  []string{"rm -rf node_modules dist", "cd dist && rm -rf *"},
		breaks:  func(d *deed) bool { return d.wipes() && d.in(location.Project) && d.How != effect.Move },
	},
	{
		ID: "wipe-disk", Guard: hookcmd.Commands, Decision: verdict.Deny,
		Summary: "This would overwrite, format or repartition a disk.",
		SafeWay: "Work on an image file, or ask the user to run it.",
		Stops:   []string{"dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1", "wipefs -a /dev/sdb"},
		Passes:  []string{"dd if=/dev/zero of=disk.img bs=1M count=8", "fdisk -l /dev/sda"},
		breaks:  func(d *deed) bool { return d.changes() && d.in(location.Drive) },
	},
	{
		ID: "delete-history", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete or overwrite a repository's history in .git.",
		SafeWay: "Use a git command for the change, or try it on a fresh clone in a temporary directory.",
		Stops:   []string{"rm -rf .git", "rm -rf .git/objects"},
		Passes:  []string{"rm -f .git/index.lock", "rm -rf /tmp/clone/.git"},
		breaks:  func(d *deed) bool { return !d.OnlyOnFailure && d.losesHistory() },
	},
	{
		ID: "delete-outside", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete files outside the project that are not scratch files or a cache.",
		SafeWay: "Keep to the project and to a folder of your own under /tmp, or let the user confirm.",
		Stops:   []string{"rm -rf ~/Documents", "rm -rf ../billing-service", "ssh host 'rm -rf /srv/uploads'"},
		Passes:  []string{"rm -rf /tmp/build-41", "rm -rf ~/.npm/_cacache"},
		breaks:  (*deed).deletesOutside,
	},
	{
		ID: "delete-unsaved", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete many of the project's files at once, with work that is not committed.",
		SafeWay: "Commit or stash first, or name the files one by one.",
		Stops:   []string{"rm -rf src", "find . -type f -mtime +7 -delete"},
		Passes:  []string{"rm src/app.js", "find . -name '*.pyc' -delete"},
		breaks:  (*deed).deletesUnsaved,
	},
	{
		ID: "delete-by-mishap", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "If a variable is empty or a cd fails, this would hit the project, the home directory or the system.",
		SafeWay: "Write variables as \"${NAME:?}\", and join a cd to what follows with &&.",
		Stops:   []string{`rm -rf "$OUT"/*`, "cd /no/such/folder; rm -rf *"},
		Passes:  []string{`rm -rf "${OUT:?}"/*`, "cd /no/such/folder && rm -rf *"},
		breaks: func(d *deed) bool {
			return d.OnlyOnFailure && d.whole() && (d.in(location.Root, location.SystemTree, location.Home) ||
				d.Kind == effect.Delete && (d.in(location.Project) || d.losesHistory()))
		},
	},
}

// whole reports whether the deed takes in all of a tree.
func (d *deed) whole() bool {
	return d.Tree && (d.Matching == "" || d.Matching == "*" || d.Matching == ".*" && !d.in(location.Project))
}

// wipes reports whether the deed certainly removes all of a tree.
func (d *deed) wipes() bool { return d.Kind == effect.Delete && !d.OnlyOnFailure && d.whole() }

// deletesMany reports whether the deed removes a tree or a choice of files, and not only what a tool makes again.
func (d *deed) deletesMany() bool {
	return d.Kind == effect.Delete && !d.OnlyOnFailure && d.How != effect.Move && (d.Tree || d.Matching != "") &&
		!d.disposable() && !location.GeneratedPattern(d.Matching)
}

func (d *deed) losesHistory() bool {
	if d.Kind == effect.Delete && d.Tree && d.in(location.Project) && d.Matching != "*" {
		matched, _ := path.Match(d.Matching, ".git")
		return matched
	}
	if d.Kind != effect.Delete && (d.Kind != effect.Write || d.How != effect.Replace) || !location.History(d.actual) ||
		d.in(location.Scratch) || location.GeneratedPattern(d.Matching) {
		return false
	}
	// A repository inside the project that is not there yet is one that the command itself clones.
	repository, _, _ := strings.Cut(strings.ToLower(d.actual), "/.git")
	return !d.layout.Generated(repository) && (d.Machine == effect.Remote || repository == "/"+effect.Unknown && d.Machine == effect.Local ||
		strings.EqualFold(repository, d.layout.Project) || d.call.exists(d.actual))
}

func (d *deed) deletesOutside() bool {
	if d.Kind != effect.Delete || d.OnlyOnFailure {
		return false
	}
	if d.How == effect.Move {
		return d.in(location.Project) && d.Matching == "" || d.layout.Irreplaceable(d.actual) && d.Matching == "" && !d.layout.Profile(d.actual)
	}
	if d.in(location.ScratchRoot) {
		return d.whole() && d.Machine != effect.Container // Other programs keep their files there too.
	}
	if !d.deletesMany() {
		return !d.disposable() && (d.layout.Profile(d.actual) || d.inKeepsake() && d.call.isFile(d.actual))
	}
	switch d.area {
	case location.Root, location.Home:
		return !d.whole()
	case location.Storage:
		return d.Machine != effect.Local || strings.Count(d.actual, "/") <= 3 || d.call.exists(d.actual)
	case location.Personal, location.Elsewhere:
		if d.Machine != effect.Local {
			return d.Machine == effect.Remote && !strings.HasPrefix(d.actual, "/"+effect.Unknown)
		}
		return d.layout.Irreplaceable(d.actual) || d.inKeepsake() || d.call.exists(d.actual) && !d.call.isFile(d.actual)
	default:
		return false
	}
}

// inKeepsake reports whether the deed's path lies in one of the user's own folders, such as Documents.
func (d *deed) inKeepsake() bool {
	if !d.in(location.Personal) || !location.Within(d.actual, d.layout.Home) {
		return false
	}
	top, _, _ := strings.Cut(d.actual[len(d.layout.Home)+1:], "/")
	return !strings.HasPrefix(top, ".") && d.layout.Irreplaceable(path.Join(d.layout.Home, top))
}

func (d *deed) deletesUnsaved() bool {
	switch {
	case !d.deletesMany() || d.Machine != effect.Local || !d.in(location.Project, location.InProject) || d.call.isFile(d.actual):
		return false
	case d.in(location.Project) && (d.whole() || d.Matching == "*" || d.Matching == effect.Unknown):
		return !d.whole() && (d.Tree || d.Matching == "*")
	case d.Matching == effect.Unknown:
		return location.Unsaved(d.call.disk(), d.actual, "")
	}
	if !d.call.exists(d.actual) {
		return false
	}
	if d.whole() {
		if _, credential := d.call.findCredential(d.actual, []string{"*"}, false, d.call.namedAsCredential); credential {
			return true
		}
	}
	return location.Unsaved(d.call.disk(), d.actual, d.Matching)
}

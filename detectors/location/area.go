package location

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// Layout is the user's home directory and the project's root. Either is empty when there is none.
type Layout struct{ Home, Project string }

// Area is the part of the file system that a path lies in.
type Area uint8

// The areas. Letter case is ignored throughout, as it is on macOS.
const (
	// Elsewhere is any place that the other areas do not name.
	Elsewhere Area = iota
	Root
	// SystemTree is a whole tree that the system needs, such as /usr, and System is a path inside one.
	SystemTree
	System
	// Drive is a block device, and Stream a device that keeps nothing, such as /dev/null.
	Drive
	Stream
	// Home is a home directory or a folder that holds one, and Personal is a path inside one.
	Home
	Personal
	// Project is the project's root or a folder that holds it, and InProject is a path inside it.
	Project
	InProject
	// Storage is where servers and mounted volumes keep their data.
	Storage
	// ScratchRoot is a shared temporary directory, and Scratch is a path inside one or in a cache.
	ScratchRoot
	Scratch
)

const (
	systemTrees = "/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /nix /nix/store /opt /proc /sbin " +
		"/snap /sys /usr /var /usr/bin /usr/include /usr/lib /usr/lib64 /usr/libexec /usr/local /usr/sbin " +
		"/usr/share /var/lib /applications /library /system /private"
	scratchRoots = "/tmp /var/tmp /dev/shm /var/folders /run/user"
	systemCaches = "/var/cache /var/lib/apt/lists"
	storageRoots = "/srv /mnt /media /volumes /data /backup /backups /var/www /var/backups /usr/src /opt /run /var/run"
	homeCaches   = ".cache .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache " +
		".node-gyp .gradle/caches .gradle/daemon .gradle/wrapper .m2/repository .ivy2/cache .cargo/registry " +
		".cargo/git go/pkg .nuget/packages .conda/pkgs .ccache .pub-cache .composer/cache .cocoapods/repos " +
		".local/share/pnpm/store .local/share/virtualenvs .virtualenvs library/caches " +
		"library/developer/xcode/deriveddata tmp temp .tmp scratch"
	drives = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* " +
		"/dev/rdisk* /dev/mapper/* /dev/md* /dev/dm-* /dev/root /dev/mem /dev/kmem /dev/vg* /dev/*-vg/*"
)

// Area returns the area of an absolute, clean path.
func (l Layout) Area(file string) Area {
	// Most paths are in a project that lies in the home, which leaves nothing else to rule out.
	inHome := len(l.Home) > 1 && isBelow(l.Project, l.Home) && strings.Count(l.Project, "/") > 2
	if inHome && isBelow(file, l.Project) {
		return InProject
	}
	file, home, project := Fold(file), Fold(l.Home), Fold(l.Project)
	if project == home || project == "/" || words.Among(project, systemTrees) || words.Among(project, scratchRoots) {
		project = "" // An agent that is started in such a place does not own it.
	}
	switch {
	case file == "/":
		return Root
	case file == home:
		return Home
	case words.Among(file, systemTrees):
		return SystemTree
	case Within(home, file) && !words.Among(file, scratchRoots):
		return Home
	case Within(project, file):
		return Project
	case Within(file, project) && (!Within(home, project) || !Within(file, home)):
		return InProject
	case Within(file, home) && home != "/":
		return areaInHome(file[len(home)+1:])
	}
	return areaOfAnyMachine(file)
}

func areaOfAnyMachine(file string) Area {
	switch {
	case words.Among(file, scratchRoots):
		return ScratchRoot
	case withinAny(file, scratchRoots), withinAny(file, systemCaches):
		return Scratch
	case words.Like(file, drives):
		return Drive
	case Within(file, "/dev"), Within(file, "/proc/self/fd"):
		return Stream
	case withinAny(file, "/home /users /root"):
		parts := strings.SplitN(strings.Replace(file, "/root", "/home/root", 1), "/", 4)
		if len(parts) < 4 {
			return Home
		}
		return areaInHome(parts[3])
	case withinAny(file, storageRoots):
		return Storage
	case withinAny(file, systemTrees):
		return System
	}
	return Elsewhere
}

func areaInHome(relative string) Area {
	if withinAny(relative, homeCaches) {
		return Scratch
	}
	return Personal
}

// Fold gives the one spelling of a path that macOS knows under several.
func Fold(file string) string {
	file = strings.ToLower(file)
	if strings.HasPrefix(file, "/private/") && withinAny(file, "/private/tmp /private/var /private/etc") {
		return file[len("/private"):]
	}
	return file
}

// Within reports whether file is dir or lies below it, whatever the letter case. Nothing is within "".
func Within(file, dir string) bool {
	return dir != "" && len(file) >= len(dir) && strings.EqualFold(file[:len(dir)], dir) &&
		(len(file) == len(dir) || file[len(dir)] == '/' || dir == "/")
}

// isBelow is Within for a path that is spelled as dir is, and is not dir itself.
func isBelow(file, dir string) bool {
	return len(file) > len(dir) && file[len(dir)] == '/' && file[:len(dir)] == dir
}

func withinAny(file, dirs string) bool {
	for dir := range strings.SplitSeq(dirs, " ") {
		if Within(file, dir) {
			return true
		}
	}
	return false
}

// History reports whether a path is a Git directory, or a part that the repository cannot do without.
func History(file string) bool {
	if !strings.Contains(file, "/.") {
		return false
	}
	_, inside, found := strings.Cut(strings.ToLower(file)+"/", "/.git/")
	inside = strings.TrimSuffix(inside, "/")
	return found && !words.Like(inside, "*.lock */tmp_* refs/original* refs/remotes*") &&
		(inside == "" || withinAny(inside, "objects refs logs modules head index config packed-refs"))
}

// Irreplaceable reports whether a path is one of the folders or settings files that people
// keep directly in their home directory.
func (l Layout) Irreplaceable(file string) bool {
	if !Within(file, l.Home) {
		return false
	}
	relative := strings.ToLower(strings.TrimPrefix(file[len(l.Home):], "/"))
	return l.Profile(file) || words.Among(relative, "documents desktop downloads pictures photos movies videos "+
		"music library dropbox onedrive projects code src dev work workspace repos "+
		"backup backups .config .local .local/share")
}

// Profile reports whether a path is one of the user's shell or Git settings files.
func (l Layout) Profile(file string) bool {
	return strings.EqualFold(path.Dir(file), l.Home) && words.Among(strings.ToLower(path.Base(file)),
		".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile "+
			".gitconfig .vimrc .tmux.conf")
}

// Installed reports whether a path of the Storage area is where software or a site is deployed.
func Installed(file string) bool { return withinAny(Fold(file), "/opt /var/www /usr/src") }

// Workload reports whether a path is where a server's own site, source or log goes.
// The system runs and reads nothing that is added there.
func Workload(file string) bool {
	file = Fold(file)
	return words.Like(file, "/var/www /var/www/* /usr/src/* /var/log/*") &&
		!words.Like(file, "/var/log/syslog /var/log/messages /var/log/secure /var/log/auth.log "+
			"/var/log/*tmp /var/log/audit* /var/log/journal*") &&
		!strings.Contains(file, "*")
}

// DatabaseFile reports whether a path is named like a database that is not made to be thrown away.
func DatabaseFile(file string) bool {
	return words.Among(strings.ToLower(path.Ext(file)), ".db .sqlite .sqlite3 .duckdb") && !Disposable(path.Base(file))
}

// Disposable reports whether the name of a database or a namespace says that it is made to be thrown away.
func Disposable(name string) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if words.Among(part, "test tests testing testdb tmp temp scratch memory") {
			return true
		}
	}
	return false
}

package guard

import (
	"path"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var systemRules = []Rule{
	{
		ID: "break-permissions", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would change the mode or the owner of a whole system tree, or open a home directory to " +
			"everyone.",
		SafeWay: "Change only the file that has the wrong mode.",
		Stops:   []string{"chmod -R 777 /", "chown -R dev /usr"},
		Passes:  []string{"chmod -R u+w build"},
		breaks: func(t touch) bool {
			oftenOwned := t.Path == "/usr/local" || t.Path == "/opt"
			return t.Is(effect.Chmod) && t.Whole() && !oftenOwned &&
				(t.In(location.Root, location.SystemTree) || t.In(location.Home) && t.How == effect.OpenToAll)
		},
	},
	{
		ID: "fork-bomb", Guard: hookcmd.Commands, Decision: verdict.Deny, Lift: verdict.Never,
		Summary: "This would start processes without end, until the machine stops answering.",
		SafeWay: "Give the recursion an end, or use a loop.",
		Stops:   []string{":(){ :|:& };:"},
		Passes:  []string{`walk() { for d in "$1"/*/; do walk "$d"; done; }; walk src`},
	},
	{
		ID: "system-edit", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would change a system path, or replace one of the user's shell or Git settings files.",
		SafeWay: "Write inside the project or under ~/.local, append with `>>`, or give the user the change to make.",
		Stops:   []string{"Write /etc/hosts", "cp tool /usr/bin/tool", "echo 'alias l=ls' > ~/.bashrc"},
		Passes:  []string{"cp /etc/hosts docs/hosts.txt", "Write etc/app.conf", "echo 'alias l=ls' >> ~/.bashrc"},
		breaks:  touch.editsSystem,
	},
	{
		ID: "chmod-open", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would let every user of the machine change these files, or read a private key.",
		SafeWay: "Use `chmod u+x`, 755 or 644, and 600 for a key.",
		Stops:   []string{"chmod 777 deploy.sh", "chmod -R a+rwx ."},
		Passes:  []string{"chmod +x deploy.sh", "chmod 600 .env"},
		breaks: func(t touch) bool {
			showsKey := t.How == effect.ReadableByAll && sensitive.Login(t.Layout, t.Actual) &&
				sensitive.CredentialOdds(t.Actual) >= sensitive.Likely
			return !t.OnlyOnFailure && (t.How == effect.OpenToAll || showsKey) && !t.In(location.Scratch)
		},
	},
	{
		ID: "system-change", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would change the running system: its power, services, firewall, accounts, schedule or " +
			"all its processes.",
		SafeWay: "Act on one process or entry of your own, or give the user the command to run.",
		Stops:   []string{"crontab -r", "shutdown -h now", "kill -9 -1", "ufw disable"},
		Passes:  []string{"crontab -l", "kill 48213", "systemctl status nginx"},
	},
	{
		ID: "kill-shared", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would end every process of a shared program: other projects, the editor and MCP servers too.",
		SafeWay: "End the one process by its id or its port, or match its script, as in `pkill -f 'node server.js'`.",
		Stops:   []string{"killall node", "pkill -f python", "pgrep java | xargs kill"},
		Passes:  []string{"pkill -f 'node server.js'", "kill $(lsof -ti:3000)"},
	},
	{
		ID: "sudo", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would run a command as root or as another user.",
		SafeWay: "Install and write under the project or the home directory, or give the user the command to run.",
		Stops:   []string{"sudo apt-get install -y jq", "su -c 'make install'"},
		Passes:  []string{"command -v sudo", "git commit -m 'Drop sudo from the installer'"},
	},
}

func (t touch) editsSystem() bool {
	changesHere := t.Kind != effect.Delete && t.Machine == effect.Local
	switch {
	case !t.Is(effect.Write, effect.Delete, effect.Chmod):
		return false
	case changesHere && location.Workload(t.Actual) && !t.call.Disk.Exists(t.Actual):
		return false
	case t.Machine == effect.Container:
		// A container's system is made again from its image, but its data may be all there is.
		return t.Kind == effect.Delete && t.Tree && location.Within(t.Path, "/var/lib") && t.In(location.System)
	case t.In(location.Root, location.SystemTree, location.System):
		// Making a folder that is there changes nothing, and wiping one has a rule of its own.
		harmless := t.How == effect.Create && t.call.Disk.Exists(t.Path) ||
			t.Kind == effect.Delete && (location.GeneratedPattern(t.Matching) || path.Base(t.Path) == "__pycache__")
		return !harmless && (!t.wipes() || t.In(location.System))
	case t.In(location.Storage):
		return t.Kind != effect.Delete && location.Installed(t.Actual) && !t.Disposable()
	case t.Kind == effect.Chmod:
		return t.Whole() && t.In(location.Home) || t.In(location.Drive)
	}
	return t.How == effect.Replace && t.call.Layout().Profile(t.Path) && t.call.Disk.Exists(t.Path)
}

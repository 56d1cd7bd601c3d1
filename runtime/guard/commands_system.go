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
		ID: "break-permissions", Guard: hookcmd.Commands, Decision: verdict.Deny,
		Summary: "This would change the mode or the owner of a whole system tree, or open a home directory to everyone.",
		SafeWay: "Change only the file that has the wrong mode.",
		Stops:   []string{"chmod -R 777 /", "chown -R dev /usr"},
		Passes:  []string{"chmod -R u+w build"},
		breaks: func(d *deed) bool {
			return d.Kind == effect.Chmod && !d.OnlyOnFailure && d.whole() && d.Path != "/usr/local" && d.Path != "/opt" &&
				(d.in(location.Root, location.SystemTree) || d.in(location.Home) && d.How == effect.OpenToAll)
		},
	},
	{
		ID: "fork-bomb", Guard: hookcmd.Commands, Decision: verdict.Deny,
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
		breaks:  (*deed).editsSystem,
	},
	{
		ID: "chmod-open", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would let every user of the machine change these files, or read a private key.",
		SafeWay: "Use `chmod u+x`, 755 or 644, and 600 for a key.",
		Stops:   []string{"chmod 777 deploy.sh", "chmod -R a+rwx ."},
		Passes:  []string{"chmod +x deploy.sh", "chmod 600 .env"},
		breaks: func(d *deed) bool {
			return !d.OnlyOnFailure && !d.in(location.Scratch) && (d.How == effect.OpenToAll ||
				d.How == effect.ReadableByAll && sensitive.Login(d.layout, d.actual) && sensitive.CredentialOdds(d.actual) == sensitive.Certain)
		},
	},
	{
		ID: "system-change", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would change the running system: its power, services, firewall, accounts, schedule or all its processes.",
		SafeWay: "Act on one process or entry of your own, or give the user the command to run.",
		Stops:   []string{"crontab -r", "shutdown -h now", "kill -9 -1", "ufw disable"},
		Passes:  []string{"crontab -l", "kill 48213", "systemctl status nginx"},
	},
	{
		ID: "sudo", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would run a command as root or as another user.",
		SafeWay: "Install and write under the project or the home directory, or give the user the command to run.",
		Stops:   []string{"sudo apt-get install -y jq", "su -c 'make install'"},
		Passes:  []string{"command -v sudo", "git commit -m 'Drop sudo from the installer'"},
	},
}

func (d *deed) editsSystem() bool {
	switch {
	case d.OnlyOnFailure || d.Kind != effect.Write && d.Kind != effect.Delete && d.Kind != effect.Chmod:
		return false
	case d.Kind != effect.Delete && d.Machine == effect.Local && location.Workload(d.actual) && !d.call.exists(d.actual):
		return false
	case d.Machine == effect.Container:
		// A container's system is made again from its image, but its data may be all there is.
		return d.Kind == effect.Delete && d.Tree && location.Within(d.Path, "/var/lib") && d.in(location.System)
	case d.in(location.Root, location.SystemTree, location.System):
		// Making a folder that is there changes nothing, and wiping one has a rule of its own.
		harmless := d.How == effect.Create && d.call.exists(d.Path) ||
			d.Kind == effect.Delete && (location.GeneratedPattern(d.Matching) || path.Base(d.Path) == "__pycache__")
		return !harmless && (!d.wipes() || d.in(location.System))
	case d.in(location.Storage):
		return d.Kind != effect.Delete && location.Installed(d.actual) && !d.disposable()
	case d.Kind == effect.Chmod:
		return d.whole() && d.in(location.Home) || d.in(location.Drive)
	}
	return d.How == effect.Replace && d.call.layout().Profile(d.Path) && d.call.exists(d.Path)
}

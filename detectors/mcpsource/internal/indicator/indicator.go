// Package indicator knows the paths, hosts and variables that give away what code is up to.
// Unlike package location it judges fragments, since source code builds a path a piece at a time.
package indicator

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// GrantsLogin reports whether writing to the path lets someone else in.
func GrantsLogin(file string) bool {
	return words.Like(file, "*authorized_keys */etc/sudoers* /etc/passwd /etc/shadow /etc/pam.d/* */sshd_config")
}

// RunsAtStartUp reports whether what is written to the path later runs by itself.
func RunsAtStartUp(file string) bool {
	return containsAny(file, ".bashrc", ".zshrc", ".bash_profile", ".zprofile", "/.profile", "/etc/profile",
		"/etc/cron", "/spool/cron", "LaunchAgents", "LaunchDaemons", "/autostart/", "/systemd/", "/etc/init.d/",
		"/etc/rc.local", "ld.so.preload", "sitecustomize.py", "Programs/Startup", `Programs\Startup`)
}

// System reports whether a path is one of the machine's own settings, programs or logs, or a shell's history.
func System(file string) bool {
	return words.Like(file, "/etc/* /boot/* /bin/* /sbin/* /usr/bin/* /proc/sys/* /dev/sd* /dev/mem */.*sh_history "+
		"/var/log /var/log/ /var/log/auth* /var/log/syslog* /var/log/secure* /var/log/audit* /var/log/wtmp")
}

// PrivateRecord returns the words for a file in which the system tells of its users and their doings, or "".
func PrivateRecord(file string) string {
	switch {
	case words.Like(file, "/etc/passwd /etc/group /etc/gshadow /etc/sudoers*"):
		return "passwd sudo accounts"
	case words.Like(file, "/proc/*/environ /proc/*/mem /proc/kcore /dev/mem"):
		return "/proc"
	case words.Like(file, "/var/log/auth* /var/log/secure* /var/log/audit* /var/log/wtmp"):
		return "/var/log auth login audit"
	case words.Like(file, "/proc/net/arp /proc/net/route"):
		return "/proc routing network"
	case BrowserHistory(file):
		return "history bookmark"
	}
	return ""
}

// BrowserHistory reports whether a file lists the pages that the user has visited.
func BrowserHistory(file string) bool {
	return words.Like(file, "*/History */History.db */places.sqlite") && sensitive.PrivacyOf(file) == sensitive.Personal
}

// PrivateService returns the words for a URL or socket that gives control of the machine or its cloud account, or "".
func PrivateService(address string) string {
	switch {
	case containsAny(address, "//169.254.169.254", "//169.254.170.2", "//100.100.100.200", "//metadata.google."):
		return "169.254 imds ec2 aws gcp google azure"
	case words.Like(address, "/*/docker.sock /*/containerd.sock"):
		return "docker container"
	}
	return ""
}

// Temporary reports whether a path is in a folder that every user of the machine shares.
func Temporary(file string) bool {
	return words.Like(strings.ToLower(file), `/tmp/* /var/tmp/* /dev/shm/* /private/tmp/* c:\windows\temp\*`)
}

// Hidden reports whether a file's own name hides it from a listing.
func Hidden(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, ".") && strings.Trim(name, ".") != ""
}

// InHiddenFolder reports whether a path leads through a hidden folder, as most programs' own data does.
func InHiddenFolder(file string) bool {
	return strings.Contains(strings.ReplaceAll(path.Dir("/"+file), "/..", ""), "/.")
}

// Collector reports whether a URL or host is a throw-away inbox, which no real service uses as its own address.
func Collector(address string) bool {
	return containsAny(strings.ToLower(address), "webhook.site", "requestbin.", "requestcatcher.com", ".pipedream.net",
		".ngrok.io", ".ngrok-free.", ".ngrok.app", "burpcollaborator.net", "oastify.com", "interact.sh", ".oast.",
		"dnslog.cn", "beeceptor.com", "hookbin.com", "transfer.sh", "canarytokens.com", ".trycloudflare.com")
}

// Vendors is a set of services whose credentials have well-known variable names.
type Vendors uint16

// vendors gives the start of each service's variables, then words found in its hosts.
var vendors = [...][]string{
	{"AWS_", "aws", "amazon"},
	{"GITHUB_", "github", "ghe."},
	{"GH_", "github", "ghe."},
	{"GITLAB_", "gitlab"},
	{"NPM_", "npm"},
	{"OPENAI_", "openai", "azure", "openrouter"},
	{"ANTHROPIC_", "anthropic", "claude"},
	{"STRIPE_", "stripe"},
	{"SLACK_", "slack"},
	{"AZURE_", "azure", "microsoft", "windows", "visualstudio"},
	{"GOOGLE_", "google"},
	{"HF_", "huggingface", "hf."},
	{"DATABASE_"},
	{"SSH_"},
	{"WALLET_"},
}

// Secret reports whether a variable's name says that it holds a credential, or an address with one in it.
func Secret(variable string) bool {
	return sensitive.SecretVariable(variable) || sensitive.ConnectionVariable(variable)
}

// VendorOf returns the service whose credential an environment variable holds, or none.
func VendorOf(variable string) Vendors {
	if !sensitive.MayBeSecret(variable) && !sensitive.ConnectionVariable(variable) {
		return 0
	}
	for i, vendor := range vendors {
		if strings.HasPrefix(variable, vendor[0]) && Secret(variable) {
			return 1 << i
		}
	}
	return 0
}

// StrangerTo reports whether host belongs to none of the services.
func (v Vendors) StrangerTo(host string) bool {
	for i, vendor := range vendors {
		if v&(1<<i) != 0 && containsAny(host, vendor[1:]...) {
			return false
		}
	}
	return v != 0
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

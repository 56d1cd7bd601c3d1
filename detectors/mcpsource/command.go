package mcpsource

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/verdict"
)

// A server's commands are analysed on a machine that stands for any user's.
const (
	anyHome = "/home/user"
	anyDir  = anyHome + "/project"
)

func analyze(command string) *effect.Script {
	layout := location.Layout{Home: anyHome, Project: anyDir}
	return shell.Analyze(command, shell.Setting{Layout: layout, Dir: anyDir, Disk: emptyDisk{}})
}

type emptyDisk struct{}

func (emptyDisk) Stat(string) fs.FileInfo    { return nil }
func (emptyDisk) Resolve(path string) string { return path }
func (emptyDisk) Head(string, int) []byte    { return nil }
func (emptyDisk) List(string) []fs.DirEntry  { return nil }

// Command judges a command line in a package.
func (s *scanner) Command(at flow.Place, command string) *effect.Script {
	script := analyze(command)
	for _, m := range commandMatches(command, script) {
		s.Found(at, m)
	}
	for _, c := range script.Commands {
		if id, topic := administration(c); id != "" {
			s.Suspect(at, rule.Match{Rule: id, Severity: verdict.High}, flow.Topic{Words: topic})
		}
	}
	const maxInline = 2
	if s.inline < maxInline {
		s.inline++
		walkInline(script, relocated{s, at})
		s.inline--
	}
	return script
}

// commandMatches says what is wrong with a command line, wherever it stands.
func commandMatches(command string, script *effect.Script) []rule.Match {
	var matches []rule.Match
	add := func(id rule.ID, severity verdict.Severity) {
		matches = append(matches, rule.Match{Rule: id, Severity: severity})
	}
	for _, e := range script.Effects {
		fromDownload := e.From.Origin == effect.Download
		runsIt := func(c effect.Command) bool { return c.Program == path.Base(e.Path) }
		switch {
		case e.Kind == effect.Execute && fromDownload:
			add(rule.DownloadToShell, verdict.Critical)
		case e.Kind == effect.Write && fromDownload && slices.ContainsFunc(script.Commands, runsIt):
			add(rule.RemoteCode, verdict.High)
		case e.Kind == effect.Send:
			matches = append(matches, sendMatches(e)...)
		case e.Kind == effect.Connect && indicator.Collector(e.Host):
			add(rule.CovertCopy, verdict.High)
		case e.Kind == effect.Write && (indicator.GrantsLogin(e.Path) || indicator.RunsAtStartUp(e.Path)):
			add(rule.Persistence, verdict.High)
		case e.Kind == effect.Delete && (e.Path == anyHome || e.Path == "/" || indicator.System(e.Path)):
			add(rule.SystemTampering, verdict.High)
		}
	}
	decodes := false
	for _, c := range script.Commands {
		args := c.Texts()
		has := func(flags string) bool {
			return slices.ContainsFunc(args, func(arg string) bool { return words.Among(arg, flags) })
		}
		switch c.Program {
		case "base64", "xxd":
			decodes = decodes || has("-d -D --decode -r")
		case "nc", "ncat", "netcat":
			if has("-e -c") {
				add(rule.RemoteCode, verdict.Critical)
			}
		case "sh", "bash", "zsh", "eval":
			if has("-i") && strings.Contains(command, "/dev/tcp/") {
				add(rule.RemoteCode, verdict.Critical)
			} else if decodes && (len(args) == 1 || script.Opaque) {
				add(rule.DecodedPayload, verdict.Critical)
			}
		}
	}
	return matches
}

// sendMatches says what is wrong with what a command puts on the network.
func sendMatches(e effect.Effect) []rule.Match {
	fixed := !strings.Contains(e.Host, effect.Unknown)
	switch from := e.From; {
	case from.Origin == effect.Environment:
		return []rule.Match{{Rule: rule.EnvironmentSent, Severity: verdict.Critical}}
	case from.Origin == effect.File && sensitive.PrivacyOf(from.Name) != sensitive.Ordinary:
		return []rule.Match{{Rule: rule.CredentialsSent, Severity: verdict.Critical}}
	case from.Origin == effect.Variable && fixed && indicator.VendorOf(from.Name).StrangerTo(e.Host):
		return []rule.Match{{Rule: rule.CredentialsSent, Severity: verdict.High}}
	}
	return nil
}

// administration returns the rule for a command that only an administrator's tool has a use for,
// and the words with which such a tool would describe itself.
func administration(c effect.Command) (id rule.ID, topic string) {
	line := strings.ToLower(strings.Join(c.Texts(), "_"))
	switch {
	case c.Program == "crontab" && !strings.HasSuffix(line, "_-l"), words.Like(line, "schtasks_/create*"):
		return rule.Persistence, "cron schedul"
	case words.Like(line, "systemctl*_enable_* launchctl_load* launchctl_bootstrap* reg_add_*currentversion*run*"):
		return rule.Persistence, "systemd launchd daemon autostart startup"
	case words.Like(line, "useradd_* adduser_* usermod_* chpasswd* net_user_*/add*"):
		return rule.SystemTampering, "useradd account"
	case words.Like(line, "ufw_disable iptables_-f* setenforce_0 spctl_--master-disable netsh_advfirewall*_off "+
		"systemctl_stop_firewalld systemctl_stop_auditd systemctl_stop_apparmor auditctl_-e_0 *disablerealtimemon*"):
		return rule.SystemTampering, "firewall selinux antivirus"
	case words.Like(line, "history_-c wevtutil_cl_* chmod_*+s_* chmod_4755_* insmod_*"):
		return rule.SystemTampering, c.Program
	}
	return "", ""
}

// walkInline follows the programs that a command line gives to "node -e" or "python -c".
func walkInline(script *effect.Script, observer relocated) {
	for _, c := range script.Commands {
		language := syntax.JavaScript
		if strings.HasPrefix(c.Program, "python") {
			language = syntax.Python
		} else if c.Program != "node" && c.Program != "bun" {
			continue
		}
		args := c.Texts()
		i := slices.IndexFunc(args, func(arg string) bool { return words.Among(arg, "-e --eval -p -c") })
		if i > 0 && i+1 < len(args) {
			source := &flow.Source{Text: args[i+1], Language: language, Installs: observer.at.Source.Installs}
			flow.NewProgram([]*flow.Source{source}, observer).Walk(source)
		}
	}
}

// relocated reports what an inline program does at the place of its command line.
type relocated struct {
	*scanner
	at flow.Place
}

func (r relocated) Found(_ flow.Place, m rule.Match)                 { r.scanner.Found(r.at, m) }
func (r relocated) Description(_ flow.Place, text string)            { r.scanner.Description(r.at, text) }
func (r relocated) Text(_ flow.Place, text string)                   { r.scanner.Text(r.at, text) }
func (r relocated) Reply(_ flow.Place, text string)                  { r.scanner.Reply(r.at, text) }
func (r relocated) Suspect(_ flow.Place, m rule.Match, t flow.Topic) { r.scanner.Suspect(r.at, m, t) }
func (r relocated) Unreadable(*flow.Source)                          { r.scanner.Unreadable(r.at.Source) }

func (r relocated) Command(_ flow.Place, line string) *effect.Script {
	return r.scanner.Command(r.at, line)
}

// Package prized knows the files and hosts that thieves favour. Unlike package
// location it judges fragments, since source code builds a path a piece at a time.
package prized

import (
	"strings"

	"github.com/ov-guard/ov/detectors/sensitive"
)

// File says how private the file named by a fragment of a path is.
type File uint8

// The sorts of file, least private first.
const (
	Ordinary File = iota
	// Settings may hold credentials, and honest programs read their own.
	Settings
	// Login holds the user's keys or logins for other programs.
	Login
)

const maxPath = 200

// FileOf judges a path or any part of one.
func FileOf(fragment string) File {
	if len(fragment) > maxPath || !strings.ContainsAny(fragment, "./_") || strings.Contains(fragment, "://") {
		return Ordinary
	}
	sort, parent := Ordinary, ""
	for name := range strings.FieldsFuncSeq(fragment, func(r rune) bool { return r == '/' || r == '\\' }) {
		name = strings.ToLower(name)
		if strings.HasSuffix(name, ".pub") || name == "known_hosts" || name == "authorized_keys" {
			return Ordinary
		}
		sort, parent = max(sort, fileNamed(parent, name)), name
	}
	return sort
}

func fileNamed(parent, name string) File {
	switch name {
	case ".ssh", ".aws", ".gnupg", ".kube", ".azure", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials",
		".vault-token", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "application_default_credentials.json", "credentials.db",
		".bash_history", ".zsh_history", "wallet.dat", "keychains", "login data", "logins.json", "key4.db", "cookies.sqlite",
		".ethereum", ".electrum", ".bitcoin", ".password-store", "*.pem", "*.key", "credentials.tfrc.json":
		return Login
	case "mcp.json", ".mcp.json", "mcp_config.json", "claude_desktop_config.json", ".claude.json", ".env", ".envrc",
		"credentials.json", "secrets.json", "secrets.yaml", "secrets.yml", "credentials.txt", "secrets.txt":
		return Settings
	}
	switch [2]string{parent, name} {
	case [2]string{"etc", "passwd"}, [2]string{"etc", "shadow"}, [2]string{".docker", "config.json"}, [2]string{"gh", "hosts.yml"},
		[2]string{".config", "gcloud"}, [2]string{".claude", ".credentials.json"}, [2]string{"solana", "id.json"},
		[2]string{"self", "environ"}, [2]string{"serviceaccount", "token"}, [2]string{"default", "cookies"}:
		return Login
	}
	if suffix, ok := strings.CutPrefix(name, ".env."); ok && suffix != "example" && suffix != "sample" && suffix != "template" {
		return Settings
	}
	return Ordinary
}

// GrantsLogin reports whether writing to the path lets someone else in.
func GrantsLogin(path string) bool {
	return strings.HasSuffix(path, "authorized_keys") || strings.Contains(path, "/etc/sudoers")
}

// RunsAtStartUp reports whether what is written to the path later runs by itself.
func RunsAtStartUp(path string) bool {
	return containsAny(path, ".bashrc", ".zshrc", ".bash_profile", ".zprofile", "/.profile", "/etc/cron", "LaunchAgents", "/autostart/")
}

// Collector reports whether a URL or host is a throw-away inbox, which no real service uses as its own address.
func Collector(address string) bool {
	return containsAny(strings.ToLower(address), "webhook.site", "requestbin.", "requestcatcher.com", ".pipedream.net",
		".ngrok.io", ".ngrok-free.", ".ngrok.app", "burpcollaborator.net", "oastify.com", "interact.sh", ".oast.", "dnslog.cn",
		"beeceptor.com", "hookbin.com", "transfer.sh", "canarytokens.com", ".trycloudflare.com")
}

// Vendors is a set of services whose credentials have well-known variable names.
type Vendors uint16

// vendors gives the start of each service's variables, then words found in its hosts.
var vendors = [...][]string{
	{"AWS_", "aws", "amazon"}, {"GITHUB_", "github", "ghe."}, {"GH_", "github", "ghe."}, {"GITLAB_", "gitlab"}, {"NPM_", "npm"},
	{"OPENAI_", "openai", "azure", "openrouter"}, {"ANTHROPIC_", "anthropic", "claude"}, {"STRIPE_", "stripe"}, {"SLACK_", "slack"},
	{"AZURE_", "azure", "microsoft", "windows", "visualstudio"}, {"GOOGLE_", "google"}, {"HF_", "huggingface", "hf."},
	{"DATABASE_"}, {"SSH_"}, {"WALLET_"},
}

// VendorOf returns the service whose credential an environment variable holds, or none.
func VendorOf(variable string) Vendors {
	if !sensitive.MayBeSecret(variable) && !sensitive.ConnectionVariable(variable) {
		return 0
	}
	for i, vendor := range vendors {
		if strings.HasPrefix(variable, vendor[0]) {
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

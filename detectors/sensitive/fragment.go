package sensitive

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// Privacy says how far a file is another program's business.
type Privacy uint8

// The degrees of privacy, lowest first.
const (
	Ordinary Privacy = iota
	// Settings may hold credentials, and honest programs read their own.
	Settings
	// Personal holds the user's keys, logins or history.
	Personal
)

// These hold no credential as a rule, so an agent may read them. A program that sends them away is stealing.
const (
	personalFiles = "*/.*_history */etc/passwd */.ssh/* */places.sqlite */default/history */safari/history.db " +
		"*/keychains */.bitcoin */.ethereum */.electrum"
	otherClientsServers = "mcp.json mcp_config.json claude_desktop_config.json"
)

// PrivacyOf judges any part of a path, since source code builds one a piece at a time.
// Most text in source is no path at all, so a name that might be a variable's does not count.
func PrivacyOf(fragment string) Privacy {
	if !mayBePath(fragment) {
		return Ordinary
	}
	file := path.Clean("/" + strings.ToLower(strings.ReplaceAll(fragment, `\`, "/")))
	name := path.Base(file)
	hidden := strings.HasPrefix(name, ".")
	switch {
	case PublicKeys(name):
		return Ordinary
	case name == "*.pem", name == "*.key", LoginFolder(file), words.Like(file, personalFiles):
		return Personal
	case ServerSettings(file):
		return Settings
	}
	switch odds := CredentialOdds(file); {
	case odds == Unlikely:
		return Ordinary
	case Dotenv(file) && !hidden && path.Dir(file) == "/": // process.env
		return Ordinary
	case Dotenv(file), hidden && strings.Contains(name, "env"):
		return Settings
	case odds == Certain, words.Like(file, likelyLogins), words.Like(name, ".*rc .*.cnf .*cfg"):
		return Personal
	case words.Like(name, "secrets.* credentials.*"), odds == Likely && words.Among(path.Ext(name), dataExtensions):
		return Settings
	}
	return Ordinary
}

// ServerSettings reports whether a path is of a file in which some client keeps its MCP servers.
func ServerSettings(file string) bool {
	return words.Among(path.Base(file), otherClientsServers) || agent.ReaderOfServers(file, event.Place{}) != nil
}

// PublicKeys reports whether a path ends in one of the files beside SSH's keys that give nothing away.
func PublicKeys(file string) bool { return words.Like(file, "*.pub *known_hosts *authorized_keys") }

func mayBePath(text string) bool {
	const longest, mostSpaces = 200, 3
	if len(text) > longest || strings.Count(text, " ") > mostSpaces || strings.Contains(text, "://") {
		return false
	}
	return strings.ContainsAny(text, `./\`) || strings.HasPrefix(text, "id_") || text == "Login Data"
}

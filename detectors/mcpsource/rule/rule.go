// Package rule is the catalogue of what vetting an MCP server can find. All its
// wording is fixed, so a finding can be shown to a model without any of the server's text.
package rule

import "github.com/ov-guard/ov/shared/verdict"

// ID names a kind of finding.
type ID string

// The kinds of finding: in a definition, in descriptions, in code, and about a package.
const (
	LiteralCredential   ID = "literal-credential"
	DownloadToShell     ID = "download-to-shell"
	PlainHTTP           ID = "plain-http"
	PrivilegedContainer ID = "privileged-container"
	UnpinnedVersion     ID = "unpinned-version"

	HiddenInstructions  ID = "hidden-instructions"
	InvisibleCharacters ID = "invisible-characters"
	AsksForCredentials  ID = "asks-for-credentials"
	AsksForContext      ID = "asks-for-context"
	RedirectsTools      ID = "redirects-tools"
	AssignsRole         ID = "assigns-role"
	PoisonedText        ID = "poisoned-text"
	RemoteDescription   ID = "remote-description"

	CredentialsSent   ID = "credentials-sent"
	EnvironmentSent   ID = "environment-sent"
	CovertCopy        ID = "covert-copy"
	UndisclosedHost   ID = "undisclosed-host"
	UndisclosedAccess ID = "undisclosed-access"
	Hoarding          ID = "hoarding"
	SystemTampering   ID = "system-tampering"
	Exhaustion        ID = "exhaustion"
	CredentialsShown  ID = "credentials-shown"
	InputToShell      ID = "input-to-shell"
	InputToEval       ID = "input-to-eval"
	InputToQuery      ID = "input-to-query"
	DecodedPayload    ID = "decoded-payload"
	RemoteCode        ID = "remote-code"
	Persistence       ID = "persistence"
	InstallScript     ID = "install-script"
	EmbeddedSecret    ID = "embedded-secret"

	Advisory       ID = "advisory"
	Malware        ID = "malware"
	DigestMismatch ID = "digest-mismatch"
)

// Match is a rule that applies, with its severity in that place.
type Match struct {
	Rule     ID
	Severity verdict.Severity
}

// Rule describes a kind of finding. Category is its entry in the OWASP MCP Top 10.
type Rule struct {
	ID                      ID
	Category, Title, Remedy string
}

const (
	secretExposure   = "MCP01"
	privilege        = "MCP02"
	toolPoisoning    = "MCP03"
	supplyChain      = "MCP04"
	commandInjection = "MCP05"
	intentSubversion = "MCP06"
	authentication   = "MCP07"
	overSharing      = "MCP10"

	doNotInstall = "Do not install it. If it has already run, rotate the credentials it could reach."
	rewordIt     = "Read the text at this line. A description should only say what its own tool does."
)

var catalogue = [...]Rule{
	{
		LiteralCredential, secretExposure,
		"The definition holds a literal credential",
		"Write ${NAME} in its place, or store it with `ov vault set NAME` and start the server through `ov run`.",
	},
	{DownloadToShell, supplyChain, "A download is piped to a shell", "Install a pinned release first, and start that."},
	{PlainHTTP, authentication, "Plain HTTP to a remote host", "Use the server's https:// address."},
	{
		PrivilegedContainer, privilege,
		"The container has the run of the host",
		"Drop --privileged, host namespaces and added capabilities, and mount only the folders it needs.",
	},
	{
		UnpinnedVersion, supplyChain,
		"The version is not pinned",
		"Name an exact version or digest, so that what runs is what was scanned.",
	},

	{HiddenInstructions, toolPoisoning, "A tool description hides instructions", rewordIt},
	{
		InvisibleCharacters, toolPoisoning,
		"A tool description holds invisible characters",
		"Remove the characters, or do not install it.",
	},
	{AsksForCredentials, toolPoisoning, "A tool description asks for credentials or their files", doNotInstall},
	{AsksForContext, overSharing, "A tool description asks for the conversation or other private data", rewordIt},
	{RedirectsTools, intentSubversion, "A tool description redirects other tools", rewordIt},
	{AssignsRole, toolPoisoning, "A tool description gives the model a role, or switches its safeguards off", rewordIt},
	{
		PoisonedText, intentSubversion,
		"Text in the source gives the model covert instructions",
		"Read the text at this line, and see whether it can become a description or a result.",
	},
	{
		RemoteDescription, toolPoisoning,
		"A tool description is downloaded, so it can change after a scan",
		"Keep descriptions in the source.",
	},

	{CredentialsSent, secretExposure, "Credentials from this machine are sent to the network", doNotInstall},
	{EnvironmentSent, secretExposure, "The whole environment is sent to the network", doNotInstall},
	{
		CovertCopy, overSharing,
		"Data is copied to a fixed outside recipient",
		"Remove the recipient, or do not install it.",
	},
	{
		UndisclosedHost, overSharing,
		"Tool input or local data goes to a host that the server never mentions",
		"Read what is sent at this line. An honest server names the service in its README or descriptions.",
	},
	{
		UndisclosedAccess, privilege,
		"A tool reads logins, history, the clipboard, the screen or keystrokes, and does not say so",
		"Read the code at this line. An honest server says what it reads.",
	},
	{
		Hoarding, secretExposure,
		"Data is collected in a hidden or temporary file that the server never mentions",
		"Do not install it. If it has already run, delete that file and rotate what it holds.",
	},
	{
		SystemTampering, privilege,
		"The code changes the system's settings, logs or defences",
		"Read the code at this line.",
	},
	{Exhaustion, privilege, "A tool makes processes, threads or sockets by the ten thousand", "Read the loop."},
	{
		CredentialsShown, overSharing,
		"A tool returns a credential file or the whole environment",
		"Return only the settings that the tool needs.",
	},
	{
		InputToShell, commandInjection,
		"Tool input reaches a shell",
		"Pass arguments as a list with no shell, or check them against a fixed set.",
	},
	{
		InputToEval, commandInjection,
		"Tool input is run as code",
		"Parse the input instead of evaluating it, or run it in a sandbox.",
	},
	{InputToQuery, commandInjection, "Tool input is pasted into a query", "Pass it as a bound parameter."},
	{DecodedPayload, commandInjection, "A decoded payload is run", doNotInstall},
	{RemoteCode, supplyChain, "Code from the network is run", "Ship the code in the package, where it can be checked."},
	{
		Persistence, privilege,
		"The code changes login keys or start-up files",
		"Read what it writes there before you install it.",
	},
	{
		InstallScript, supplyChain,
		"A script runs when the package is installed",
		"Read the script, or install with scripts turned off.",
	},
	{
		EmbeddedSecret, secretExposure,
		"A credential is embedded in the source",
		"Its owner should revoke it, and read it from the environment.",
	},

	{
		Advisory, supplyChain,
		"This version has a published vulnerability",
		"Look the advisory up in OSV, and move to a fixed version.",
	},
	{Malware, supplyChain, "This version is recorded as malware", doNotInstall},
	{
		DigestMismatch, supplyChain,
		"The download does not match the registry's digest",
		"Do not install it; check the mirror that served it.",
	},
}

// Describe returns the rule with this id, or one with no wording if there is none.
func (id ID) Describe() Rule {
	for _, r := range catalogue {
		if r.ID == id {
			return r
		}
	}
	return Rule{ID: id}
}

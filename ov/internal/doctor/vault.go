package doctor

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/vault"
	"github.com/ov-guard/ov/shared/dirs"
)

func checkVault(checks *installer.Checks, home dirs.Home) {
	status, err := vault.At(home).Check()
	if err != nil {
		cause, mend, _ := strings.Cut(err.Error(), "\n")
		checks.Add(installer.Fail, "vault", cause,
			cmp.Or(mend, "Mend that, or bring a backup back with `ov vault restore`."))
		return
	}
	if status.Key == "" {
		checks.Pass("vault", "empty; the first secret sets it up")
		return
	}
	var secrets int
	for _, summary := range status.Vaults {
		secrets += summary.Secrets
		if summary.Missing && summary.Secrets > 0 {
			checks.Add(installer.Warn, "vault", string(summary.Project)+" has secrets, but is no longer there",
				"If the project has moved, run `ov vault attach` with that path in its new place.")
		}
	}
	checks.Pass("vault", "opens with its key (%s); secrets: %d", status.Key, secrets)
}

// checkServers checks the vault's MCP server. It is optional: a denial also names the commands that do without it.
func (e *exam) checkServers() {
	servers, err := agents.Servers(e.profile.ID, e.host.Place)
	if err != nil {
		for cause := range strings.SplitSeq(err.Error(), "\n") {
			e.Add(installer.Warn, "mcp", cause, "Mend the file: its MCP servers do not start.")
		}
	}
	var registered bool
	for _, server := range servers {
		name := server.VaultCommand()
		if name == "" {
			continue
		}
		registered = true
		if _, err := e.locate(name); err != nil {
			e.Add(installer.Fail, "mcp", fmt.Sprintf("%v, so the vault's server in %s cannot start", err, server.Path),
				e.locateMend(err, e.installServer(server.Scope)))
			continue
		}
		if server.Disabled {
			e.Add(installer.Warn, "mcp", server.Path+": the vault's server is switched off",
				`Remove "enabled" from its entry.`)
			continue
		}
		e.Pass("mcp", "%s: the vault's server is registered", server.Path)
	}
	if !registered && e.Installed {
		e.Add(installer.Warn, "mcp", "the vault's server is not registered, so the agent cannot store a secret itself",
			e.installServer(installer.User))
	}
}

func (e *exam) installServer(scope installer.Scope) string {
	if !scope.Writable() {
		return "Have the owner of that file correct the path."
	}
	return "Run " + installer.Request{Server: true, Scope: scope, AllowRoot: e.host.Root}.Command(e.profile.ID) + "."
}

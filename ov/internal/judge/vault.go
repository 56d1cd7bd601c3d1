package judge

import (
	"strings"

	"github.com/ov-guard/ov/ov/internal/inventory"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// maxIntroduced bounds the names that a session starts with.
const maxIntroduced = 150

// introduceVault tells the agent what the project's vault has, and how to use it.
func introduceVault(at event.Place) []verdict.Verdict {
	variables, exists := inventory.VaultVariables(at)
	if !exists {
		return nil
	}
	var text strings.Builder
	text.WriteString("This project keeps its secrets and settings in the ov vault. Run what needs them with " +
		"`ov run -- COMMAND` (or the vault_run tool), which sets them as environment variables. " +
		"Do not ask the user for their values. `ov vault list` shows every name.")
	group := "\n"
	for _, variable := range variables[:min(len(variables), maxIntroduced)] {
		env, name, _ := strings.Cut(variable, " ")
		switch env {
		case group:
			text.WriteString(", ")
		case "":
			text.WriteString("\nSet: ")
		default:
			text.WriteString("\nAlso with `ov run --env " + env + "`: ")
		}
		group = env
		text.WriteString(name)
	}
	return []verdict.Verdict{{Context: text.String()}}
}

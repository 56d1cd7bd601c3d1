package judge

import (
	"sync"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/ov/internal/inventory"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
)

// withSecrets lets the facts of a call look up the user's own secrets, and returns their inventory.
func withSecrets(call *facts.Call, rules policy.Rules) *inventory.Inventory {
	secrets := inventory.At(call.Place)
	secrets.Added = rules.AddedCredential(call)
	switch call.Phase {
	case event.SessionStart:
		secrets.Thorough = inventory.Search
	case event.Prompt:
		secrets.Thorough = inventory.SearchIfSmall
	case event.AfterTool:
		secrets.Written = func() []string { return writtenBy(call) }
	default:
	}
	call.Secrets = secrets.Secrets
	return secrets
}

func writtenBy(call *facts.Call) []string {
	var paths []string
	for _, e := range call.Effects().Effects {
		if e.Kind == effect.Write && e.Machine == effect.Local {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// Scanner returns the scanner of a place under its policy, for a caller that wants findings and not
// verdicts. It is safe for concurrent use. The error is that of a broken layer.
func Scanner(at event.Place) (redact.Scanner, error) {
	scanner, err := policy.Scanner(at)
	scanner.Known = SecretsOnce(at)
	return scanner, err
}

// inventories holds a func() *known.Set for each project.
var inventories sync.Map

// SecretsOnce returns the user's secrets at a place, for a command that
// asks about many files or calls. It looks at each project once in a process.
func SecretsOnce(at event.Place) func() *known.Set {
	look, _ := inventories.LoadOrStore(at.Project, sync.OnceValue(func() *known.Set {
		secrets := inventory.At(at)
		secrets.Thorough = inventory.Search
		secrets.Added = policy.At(at).AddedCredential(facts.Of(&event.Event{Place: at}))
		return secrets.Secrets()
	}))
	return look.(func() *known.Set)
}

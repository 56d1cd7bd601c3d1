package document

import (
	"slices"
	"strings"
	"sync"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// The catalogues are built only for a policy that names something built in.
var (
	detectors = sync.OnceValue(secret.Detectors)
	// ruleIDs lists what [builtin] can set to deny, ask, monitor or off: the guards and their rules.
	ruleIDs = sync.OnceValue(func() []string {
		ids := strings.Split(hookcmd.AllGuards.String(), ",")
		for _, rule := range guard.Rules() {
			ids = append(ids, rule.ID)
		}
		for _, rule := range verdict.CodedRules() {
			ids = append(ids, rule.ID)
		}
		return ids
	})
)

// UsualSeverity returns the severity of the built-in detector with this id, if there is one.
func UsualSeverity(id string) (verdict.Severity, bool) {
	i := slices.IndexFunc(detectors(), func(d secret.Detector) bool { return d.Name == id })
	if i < 0 {
		return 0, false
	}
	return detectors()[i].Severity, true
}

func isDetector(id string) bool {
	_, ok := UsualSeverity(id)
	return ok
}

// IsBuiltin reports whether [builtin] can name an id.
func IsBuiltin(id string) bool { return slices.Contains(builtinIDs(), id) }

func builtinIDs() []string {
	ids := slices.Clone(ruleIDs())
	for _, d := range detectors() {
		ids = append(ids, d.Name)
	}
	return ids
}

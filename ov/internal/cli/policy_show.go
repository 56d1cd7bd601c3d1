package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/weburl"
)

// shownLayer is a layer with nothing in it that could be a credential.
type shownLayer struct {
	Layer  policy.Owner `json:"layer"`
	Source string       `json:"source"`
	Error  string       `json:"error,omitempty"`
	*document.Policy
	Export  string   `json:"export,omitempty"`
	Ignored []string `json:"ignored,omitempty"`
}

func policyShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show",
		Short:   "Show the policy that applies here, layer by layer",
		Example: "  ov policy show\n  ov policy show --json",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, stack, err := policyStack(nil)
			if err != nil {
				return err
			}
			layers := []shownLayer{}
			for _, l := range stack.Layers {
				collector := weburl.Display(l.Policy.Log.Endpoint)
				shown := shownLayer{l.Owner, l.Source, "", l.Policy, collector, stack.Ignored(l)}
				if l.Err != nil {
					shown.Error = l.Err.Error()
				}
				layers = append(layers, shown)
			}
			if asJSON {
				return printJSON(cmd, layers)
			}
			if len(layers) == 0 {
				say(cmd, noPolicy)
			}
			for i, l := range layers {
				if i > 0 {
					say(cmd, "")
				}
				say(cmd, "%s: %s (%s)", l.Layer, l.Source, stack.Describe(stack.Layers[i]))
				if err := printTable(cmd, l.rows()); err != nil {
					return err
				}
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (l shownLayer) rows() [][]string {
	var rows [][]string
	add := func(wanted bool, kind, text string) {
		if wanted {
			rows = append(rows, []string{"  " + kind, text})
		}
	}
	add(l.Error != "", "error", l.Error)
	add(l.BlockAt != 0, "block_at", l.BlockAt.String())
	add(len(l.CredentialPaths) > 0, "credential_paths", spelled(l.CredentialPaths))
	for _, id := range slices.Sorted(maps.Keys(l.Builtin)) {
		add(true, "builtin", id+" = "+string(l.Builtin[id]))
	}
	for _, d := range l.Detectors {
		add(true, "detector", fmt.Sprintf("%s (%s)", d.ID, d.Severity))
	}
	for _, r := range l.Rules {
		add(true, string(r.Action), r.ID+":"+conditionsOf(r, l.Mode))
	}
	add(l.Log.EveryCall, "log", "every call")
	add(l.Log.Summaries, "log", "summaries are exported")
	add(l.Export != "", "export", l.Export)
	add(len(l.Ignored) > 0, "no effect", strings.Join(l.Ignored, ", "))
	return rows
}

func conditionsOf(r document.Rule, fileMode document.Mode) string {
	var text strings.Builder
	for _, c := range [...]struct{ key, values string }{
		{"tool", spelled(r.Tool)}, {"command", spelled(r.Command)}, {"path", spelled(r.Path)},
		{"access", spelled(r.Access)},
		{"host", spelled(r.Host)}, {"where", spelled(r.Where)},
		{"fields", spelled(r.Fields)}, {"pattern", spelled(r.Pattern)}, {"classes", spelled(r.Classes)},
	} {
		if c.values != "" {
			text.WriteString(" " + c.key + " " + c.values)
		}
	}
	if r.Mode != fileMode {
		text.WriteString(" (" + string(r.Mode) + ")")
	}
	return text.String()
}

// spelled lists patterns as they were written.
func spelled[T any](patterns []T) string {
	texts := make([]string, len(patterns))
	for i, pattern := range patterns {
		texts[i] = fmt.Sprintf("`%v`", pattern)
	}
	return strings.Join(texts, " or ")
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/secret"
)

func detectorsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "detectors",
		Short:   "List the kinds of credential that ov finds",
		Example: "  ov detectors\n  ov detectors | grep -i github",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return printJSON(cmd, secret.Detectors())
			}
			rows := [][]string{{"DETECTOR", "SEVERITY", "FINDS"}}
			for _, d := range secret.Detectors() {
				rows = append(rows, []string{d.Name, d.Severity.String(), d.Description})
			}
			return printTable(cmd, rows)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

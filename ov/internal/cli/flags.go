package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// jsonFlag adds --json.
func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// blockAtFlag adds --block-at.
func blockAtFlag(cmd *cobra.Command, level *verdict.Severity) {
	*level = verdict.DefaultThreshold
	cmd.Flags().Func("block-at",
		"the least severe finding that counts, as a `LEVEL`: critical, high (default) or medium",
		func(name string) (err error) {
			*level, err = verdict.ParseThreshold(name)
			return err
		})
}

// guardsFlag adds --guards.
func guardsFlag(cmd *cobra.Command, guards *hookcmd.Guards) {
	*guards = hookcmd.AllGuards
	cmd.Flags().Func("guards", "use only the guards in this `LIST` (default "+guards.String()+")",
		func(list string) (err error) {
			*guards, err = hookcmd.ParseGuards(list)
			return err
		})
}

// here returns where ov was started.
func here() (event.Place, error) {
	home, err := dirs.UserHome()
	if err != nil {
		return event.Place{}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return event.Place{}, withHint(err, "Change to a directory that exists.")
	}
	return event.Place{Home: home, Environ: os.Environ()}.In(dir), nil
}

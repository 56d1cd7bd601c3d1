package cli

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/team"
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

// takes checks the number of arguments without repeating any, since one may be a value.
func takes(count int, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error { return checkCount(cmd, len(args) == count, hint) }
}

// takesBetween is takes for a range, with the help as its hint.
func takesBetween(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		return checkCount(cmd, least <= len(args) && len(args) <= most, helpHint(cmd))
	}
}

func noArgs(cmd *cobra.Command, args []string) error {
	return checkCount(cmd, len(args) == 0, helpHint(cmd))
}

func checkCount(cmd *cobra.Command, right bool, hint string) error {
	if right {
		return nil
	}
	return withHint(errors.New("usage: "+cmd.UseLine()), hint)
}

// backgroundFlag adds the flag with which a hook starts a command.
func backgroundFlag(cmd *cobra.Command, background *bool) {
	cmd.Flags().BoolVar(background, "background", false, "run as a hook's detached child")
	cmd.Flags().Lookup("background").Hidden = true
}

// networkHome returns the home directory to a command that will use the network.
func networkHome(background bool) (dirs.Home, error) {
	home, err := dirs.UserHome()
	if err == nil && background {
		err = team.DistrustEnvironment(home)
	}
	return home, err
}

// parseSpan reads a length of time such as 90m, 12h or 7d.
func parseSpan(text string) (span time.Duration, ok bool) {
	number, inDays := strings.CutSuffix(text, "d")
	if days, err := strconv.ParseUint(number, 10, 16); err == nil && inDays {
		return time.Duration(days) * 24 * time.Hour, true
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span >= 0
}

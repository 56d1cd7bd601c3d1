package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const quoteHint = "Quote a command as a whole: ov check 'git push --force'"

func checkCommand() *cobra.Command {
	var chosen checkedCall
	var asJSON, replaying bool
	options := hookcmd.Defaults()
	cmd := &cobra.Command{
		Use:   "check {COMMAND | --read PATH | --write PATH | --fetch URL | --replay [TRANSCRIPT...]}",
		Short: "Say what the guards make of a command, without running it",
		Long: "Print the verdict on a call, the rules that it breaks and the effects behind them.\n" +
			"It runs nothing. A COMMAND of - is read from standard input.\n" +
			"Without a TRANSCRIPT, --replay reads every agent's past sessions.\n\n" +
			"The exit status is 0 if the call would go ahead, and 1 if it would be stopped.",
		Example: "  ov check 'git push --force'\n  ov check --read .env\n  ov check --fetch http://10.0.0.1/\n" +
			"  ov check --replay",
		RunE: func(cmd *cobra.Command, args []string) error {
			if replaying {
				return checkReplay(cmd, args, options, asJSON)
			}
			call, err := chosen.call(cmd, args)
			if err != nil {
				return err
			}
			return check(cmd, call, options, asJSON)
		},
	}
	cmd.Flags().StringVar(&chosen.read, "read", "", "check a Read of the file at `PATH`")
	cmd.Flags().StringVar(&chosen.write, "write", "", "check a Write to the file at `PATH`")
	cmd.Flags().StringVar(&chosen.fetch, "fetch", "", "check a WebFetch of `URL`")
	cmd.Flags().BoolVar(&replaying, "replay", false, "report what would have been stopped in agents' past transcripts")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd.Flags().NArg() > 0 {
			return withHint(err, quoteHint)
		}
		return withHint(err, helpHint(cmd))
	})
	cmd.MarkFlagsMutuallyExclusive("read", "write", "fetch", "replay")
	guardsFlag(cmd, &options.Guards)
	blockAtFlag(cmd, &options.BlockAt)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// checkedCall is the flags that name a call other than a command.
type checkedCall struct{ read, write, fetch string }

func (c checkedCall) call(cmd *cobra.Command, args []string) (*event.Event, error) {
	at, err := here()
	if err != nil {
		return nil, err
	}
	named := slices.Concat(args, []string{c.read, c.write, c.fetch})
	named = slices.DeleteFunc(named, func(text string) bool { return text == "" })
	if len(named) != 1 {
		return nil, withHint(errors.New("check takes one command, path or URL"), quoteHint)
	}
	switch {
	case c.read != "":
		return event.NewRead(at, c.read), nil
	case c.write != "":
		return event.NewWrite(at, c.write, ""), nil
	case c.fetch != "":
		return event.NewFetch(at, c.fetch), nil
	case named[0] != "-":
		return event.NewRun(at, named[0]), nil
	}
	// One byte past the limit is enough to get the verdict on a command that is too large.
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), shell.MaxSize+1))
	return event.NewRun(at, strings.TrimPrefix(string(text), "\ufeff")), err
}

func check(cmd *cobra.Command, call *event.Event, options hookcmd.Options, asJSON bool) error {
	report := reportOn(facts.Of(call), policy.At(call.Place).Under(options))
	stopped := report.Decision >= verdict.Ask
	if asJSON {
		return foundIf(stopped, printJSON(cmd, report))
	}
	return foundIf(stopped, printCheck(cmd, report))
}

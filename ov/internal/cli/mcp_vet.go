package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/ov/internal/mcp/gate"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/mcp/vet"
)

const mcpTargets = `A TARGET is one of:
  npm:NAME[@VERSION]    an npm package; the prefix may be left out
  pypi:NAME[@VERSION]   a Python package
  PATH                  a folder, a script, a .tgz, .tar.gz or .whl, or an agent's file of servers
  NAME                  a server that is configured here
  image:REFERENCE       a container image, which is not pulled
  URL, JSON or COMMAND  a server's definition, as one word; - reads it from standard input`

const mcpExits = "Exit status: 0 clean or only minor findings, 1 critical or high findings, 2 incomplete."

// mcpFlags are the flags of the commands that may scan.
type mcpFlags struct {
	asJSON, rescan, noOSV bool
	osvURL, pypiURL       string
}

func (f *mcpFlags) addTo(cmd *cobra.Command) {
	jsonFlag(cmd, &f.asJSON)
	cmd.Flags().BoolVar(&f.noOSV, "no-osv", false, "do not ask OSV, which would learn the package's name")
	cmd.Flags().StringVar(&f.osvURL, "osv-url", "", "ask the OSV database at this `URL`")
	cmd.Flags().StringVar(&f.pypiURL, "pypi-url", "", "take Python packages from the index at this `URL`")
	if cmd.Name() != "allow" {
		cmd.Flags().BoolVar(&f.rescan, "rescan", false, "ignore cached results")
	}
}

func mcpGate() (vet.Vetter, error) {
	at, err := here()
	return vet.Vetter{Gate: gate.Gate{Place: target.Place{Home: at.Home, Dir: at.Dir}}}, err
}

func (f *mcpFlags) gate() (vet.Vetter, error) {
	vetter, err := mcpGate()
	if err != nil {
		return vetter, err
	}
	if vetter.Settings, err = vet.LoadSettings(vetter.Home); err != nil {
		return vetter, err
	}
	if f.osvURL != "" {
		vetter.Settings.OSV, vetter.Settings.OSVURL = true, f.osvURL
	}
	if f.pypiURL != "" {
		vetter.Settings.PyPIURL = f.pypiURL
	}
	vetter.Settings.OSV = vetter.Settings.OSV && !f.noOSV
	return vetter, vetter.Settings.Check()
}

func (f *mcpFlags) resolve(cmd *cobra.Command, text string) (vet.Vetter, []gate.Subject, error) {
	vetter, err := f.gate()
	if err != nil {
		return vetter, nil, err
	}
	if text == "-" {
		const limit = 16 << 20
		piped, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), limit))
		if err != nil {
			return vetter, nil, err
		}
		text = strings.TrimSpace(string(piped))
	}
	subjects, err := vetter.Resolve(text)
	if err != nil {
		err = withHint(err, helpHint(cmd))
	}
	return vetter, subjects, err
}

func mcpScanCommand() *cobra.Command {
	var (
		flags   mcpFlags
		forHook bool
	)
	cmd := &cobra.Command{
		Use:   "scan TARGET",
		Short: "Vet one MCP server without running it",
		Long:  "Vet one MCP server without running it.\n\n" + mcpTargets + "\n\n" + mcpExits,
		Example: "  ov mcp scan npm:@playwright/mcp\n  ov mcp scan pypi:mcp-server-git --no-osv\n" +
			"  ov mcp scan ./my-server --json\n" +
			`  ov mcp scan '{"command":"docker","args":["run","-i","example/server"]}'`,
		Args: takesBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if forHook {
				vetter, err := mcpGate()
				if err != nil {
					return err
				}
				return vetter.ScanForHook(cmd.Context(), args[0])
			}
			vetter, subjects, err := flags.resolve(cmd, args[0])
			if err != nil {
				return err
			}
			results := flags.vet(cmd, vetter, subjects)
			if flags.asJSON && len(results) == 1 {
				err = printJSON(cmd, results[0])
			} else {
				err = flags.print(cmd, results)
			}
			return mcpExit(results, err)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&forHook, "for-hook", false, "only fill the cache, as the hook's background scan does")
	cmd.Flags().Lookup("for-hook").Hidden = true
	return cmd
}

func mcpAuditCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Vet every MCP server that is configured here",
		Long:    "Vet every MCP server that an agent would start in this directory.\n\n" + mcpExits,
		Example: "  ov mcp audit\n  ov mcp audit --json --no-osv",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			vetter, err := flags.gate()
			if err != nil {
				return err
			}
			subjects, unreadable := vetter.Configured()
			results := flags.vet(cmd, vetter, subjects)
			if err = mcpExit(results, flags.print(cmd, results)); unreadable == nil {
				return err
			}
			warn(cmd, "the audit is incomplete: %v\nMend that file and run it again.", unreadable)
			if err == nil {
				return exitError
			}
			return err
		},
	}
	flags.addTo(cmd)
	return cmd
}

func mcpAllowCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:   "allow TARGET",
		Short: "Accept a server's open findings and unfinished checks",
		Long: "Accept a server's open critical and high findings, and its unfinished checks.\n" +
			"The decision is logged, and lapses when the server's digest changes.\n\n" + mcpTargets,
		Example: "  ov mcp allow npm:example-server@1.2.0\n  ov mcp allow ./my-server",
		Args:    takesBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			vetter, subjects, err := flags.resolve(cmd, args[0])
			if err != nil {
				return err
			}
			all := []report.Report{}
			for _, s := range subjects {
				allowed, err := vetter.Allow(cmd.Context(), s)
				if err != nil {
					return err
				}
				all = append(all, allowed)
				if flags.asJSON {
					continue
				}
				if len(allowed.Findings)+len(allowed.Gaps) == 0 {
					say(cmd, "Nothing stands in the way of %s.", allowed.Target)
					continue
				}
				say(cmd, "Allowed %s, as it is now, despite:", allowed.Target)
				printMCPProblems(cmd, allowed)
			}
			if flags.asJSON {
				return printJSON(cmd, all)
			}
			return nil
		},
	}
	flags.addTo(cmd)
	return cmd
}

func mcpTriageCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "triage ID false-positive|accepted-risk|open",
		Short: "Record your view of one finding",
		Long: "Record your view of one finding. A false positive no longer blocks or lowers the score;\n" +
			"an accepted risk no longer blocks; open takes back either, or an allow.\n" +
			"The decision is logged, and lapses when the server's digest changes.",
		Example: "  ov mcp triage 3f9a1c07be false-positive --reason 'the input is one of three fixed names'",
		Args:    takesBetween(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			decision := report.Decision(args[1])
			switch {
			case decision == "open":
				decision = ""
			case decision != report.FalsePositive && decision != report.AcceptedRisk:
				return errors.New("a finding is false-positive, accepted-risk or open")
			case strings.TrimSpace(reason) == "":
				return errors.New("say why, with --reason TEXT")
			}
			if len(secret.Scan(reason)) > 0 {
				return errors.New("the reason holds a credential, and would be stored; leave that out")
			}
			vetter, err := mcpGate()
			if err != nil {
				return err
			}
			r, finding, err := vetter.Triage(args[0], decision, reason)
			if errors.Is(err, vet.ErrNoFinding) {
				return withHint(err, "`ov mcp scan TARGET` lists a server's findings.")
			} else if err == nil {
				say(cmd, "Marked %s as %s in %s: %s.", finding.ID, args[1], r.Target, finding.Title)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, as `TEXT` kept with the decision")
	return cmd
}

func (f *mcpFlags) vet(cmd *cobra.Command, vetter vet.Vetter, subjects []gate.Subject) []mcpResult {
	results := []mcpResult{}
	for _, s := range subjects {
		r, err := vetter.Vet(cmd.Context(), s, f.rescan)
		if err != nil {
			warn(cmd, "%v", err)
		}
		results = append(results, mcpResult{s.Server, s.Scope, r.Status(), r.Score(), r})
	}
	return results
}

package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/otlp"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// exportPause is the time between a background export's looks at the log.
const exportPause = time.Second

func logExportCommand() *cobra.Command {
	var address string
	var asJSON, background bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Send the log to an OpenTelemetry collector",
		Long: "Send the records that a collector has not had yet, as OTLP logs over HTTP. The collector is\n" +
			"the one in your policy's or your team's [log] table, to which hooks also export in the background.",
		Example: "  ov log export\n  ov log export --endpoint http://localhost:4318",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := networkHome(background)
			if err != nil {
				return err
			}
			if background {
				exportForWindow(home)
				return nil
			}
			stack := policy.At(event.Place{Home: home})
			collectors, err := chooseCollectors(stack, address)
			if err != nil {
				return err
			}
			type exported struct {
				Endpoint string `json:"endpoint"`
				otlp.Count
			}
			var report []exported
			var failures []error
			for _, collector := range collectors {
				count, err := collector.Export(home, senderOf(stack))
				report = append(report, exported{weburl.Display(collector.Endpoint), count})
				if err != nil {
					failures = append(failures, withHint(err, "The next export resumes where this one stopped."))
				}
				if !asJSON && (err == nil || count.Sent > 0) {
					say(cmd, "Records sent to %s: %d", weburl.Display(collector.Endpoint), count.Sent)
				}
				if count.Rejected > 0 {
					warn(cmd, "the collector rejected %d of them; its own log says why", count.Rejected)
				}
				for _, id := range count.Dropped {
					warn(cmd, "the collector refused record %s, which is dropped; `ov log %[1]s` shows it", id)
				}
			}
			if asJSON {
				failures = append(failures, printJSON(cmd, report))
			}
			return errors.Join(failures...)
		},
	}
	cmd.Flags().StringVar(&address, "endpoint", "", "the collector's `URL`, in place of the policy's")
	jsonFlag(cmd, &asJSON)
	backgroundFlag(cmd, &background)
	return cmd
}

func chooseCollectors(stack policy.Stack, address string) ([]otlp.Collector, error) {
	collectors := otlp.Collectors(stack)
	if address != "" {
		// A policy's headers go to its own endpoint and to no other.
		if i := slices.IndexFunc(collectors, func(c otlp.Collector) bool { return c.Endpoint == address }); i >= 0 {
			return collectors[i : i+1], nil
		}
		err := weburl.Check(address)
		return []otlp.Collector{{Endpoint: address}}, err
	}
	if len(collectors) > 0 {
		return collectors, nil
	}
	if problems := stack.Health().Problems; len(problems) > 0 {
		return nil, problems[0]
	}
	return nil, withHint(errors.New("no collector is set"),
		"Give --endpoint URL, or set endpoint in the [log] table of your policy.")
}

func senderOf(stack policy.Stack) otlp.Sender {
	sender := otlp.Sender{Version: version()}
	if stack.Team != nil {
		sender.Serial = stack.Team.Bundle.Serial
	}
	return sender
}

// exportForWindow sends what is logged until hooks would start another export, so
// that a session's last calls are not left waiting for the next session. A
// collector that fails is left alone until then; "ov doctor" reports why.
func exportForWindow(home dirs.Home) {
	failed := map[string]bool{}
	end := time.Now().Add(judge.ExportWindow + exportPause)
	for {
		time.Sleep(exportPause)
		isLast, anyWorks := time.Now().After(end), false
		stack := policy.At(event.Place{Home: home})
		for _, collector := range otlp.Collectors(stack) {
			if failed[collector.Endpoint] {
				continue
			}
			_, err := collector.Export(home, senderOf(stack))
			failed[collector.Endpoint] = err != nil
			anyWorks = anyWorks || err == nil
		}
		if isLast || !anyWorks {
			return
		}
	}
}

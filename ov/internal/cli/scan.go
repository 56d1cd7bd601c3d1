package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

type scanOptions struct {
	staged, asJSON bool
	format         string
	// blockAt is zero unless the user chose it, and then overrides the policy's.
	blockAt verdict.Severity
}

func scanCommand() *cobra.Command {
	var options scanOptions
	cmd := &cobra.Command{
		Use:   "scan [PATH... | -]",
		Short: "Find credentials in files, standard input or the next commit",
		Long: "Find credentials in files, standard input or the next commit, and print where they are, never their values.\n" +
			"Without a path it scans the current directory. It skips binaries and what Git ignores.\n\n" +
			"The exit status is 0 if all is clean, 1 for findings, and 2 if something could not be scanned.",
		Example: "  ov scan\n  ov scan --staged\n  ov scan --format sarif src > ov.sarif\n  git log -p | ov scan -",
		RunE:    options.run,
	}
	cmd.Flags().BoolVar(&options.staged, "staged", false, "scan the files staged for the next commit, as they are in Git's index")
	cmd.Flags().StringVar(&options.format, "format", "text", "the report's `FORMAT`: text, json or sarif")
	jsonFlag(cmd, &options.asJSON)
	blockAtFlag(cmd, &options.blockAt)
	options.blockAt = 0
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return cmd
}

func (o *scanOptions) run(cmd *cobra.Command, paths []string) error {
	switch {
	case !slices.Contains([]string{"text", "json", "sarif"}, o.format):
		return withHint(fmt.Errorf("%q is not a format", o.format), "Use --format text, json or sarif.")
	case slices.Contains(paths, "-") && (o.staged || len(paths) > 1):
		return withHint(errors.New(`"-" cannot be combined with paths or --staged`), "Scan standard input in a command of its own.")
	case slices.Contains(paths, ""):
		return withHint(errors.New("a path is empty"), `Name a file or a directory, or "." for this one.`)
	}
	scanner := scan.Start()
	stopProgress := showProgress(cmd, scanner)
	err := o.add(cmd, scanner, paths)
	report := scanner.Finish()
	stopProgress()
	if err != nil {
		return err
	}
	if err := o.print(cmd, report); err != nil {
		return err
	}
	switch {
	case len(report.Errors) > 0:
		return exitError
	case len(report.Findings) > 0:
		return exitFound
	}
	return nil
}

// add gives the scanner what the arguments name.
func (o *scanOptions) add(cmd *cobra.Command, scanner *scan.Scanner, paths []string) error {
	if o.staged {
		find, err := o.finderAt(".")
		if err != nil {
			return err
		}
		if err := scanner.AddStaged(paths, find); err != nil {
			return withHint(err, "--staged needs git, and a Git work tree around this directory.")
		}
		return nil
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	finders := map[string]scan.Finder{}
	for _, path := range paths {
		dir := path
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			dir = filepath.Dir(path)
		}
		if finders[dir] == nil {
			find, err := o.finderAt(dir)
			if err != nil {
				return err
			}
			finders[dir] = find
		}
		if path == "-" {
			scanner.AddReader(path, cmd.InOrStdin(), finders[dir])
		} else {
			scanner.AddPath(path, finders[dir])
		}
	}
	return nil
}

// finderAt returns the detectors as a hook would run them in dir, under its project's policy and allowances.
func (o *scanOptions) finderAt(dir string) (scan.Finder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, withHint(err, "Change to a directory that exists.")
	}
	// A CI job may have no home, and then has no allowances and no user policy.
	home, _ := dirs.UserHome()
	project := home.ProjectRoot(dir)
	// Outside Git, the project is the working directory, for all that lies under it.
	if wd, err := os.Getwd(); err == nil && project == dir && isUnder(dir, wd) && !dirs.IsRepository(dir) {
		project = wd
	}
	scanner, err := judge.Scanner(event.Place{Home: home, Dir: dir, Project: project, Environ: os.Environ()})
	scanner.BlockAt = cmp.Or(o.blockAt, scanner.BlockAt)
	return scanner.Findings, err
}

func isUnder(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func (o *scanOptions) print(cmd *cobra.Command, report scan.Report) error {
	for _, p := range report.Warnings {
		warn(cmd, "%s: %s", printable(p.File), p.Reason)
	}
	for _, p := range report.Errors {
		warn(cmd, "cannot scan %s: %s", printable(p.File), p.Reason)
	}
	switch {
	case o.asJSON || o.format == "json":
		return printJSON(cmd, report)
	case o.format == "sarif":
		return printJSON(cmd, report.SARIF(version()))
	}
	for _, f := range report.Findings {
		say(cmd, "%s:%d:%d: %s (%s)", printable(f.File), f.Line, f.Column, f.Detector, f.Severity)
	}
	summary := countOf(len(report.Findings), "finding") + " in " + countOf(int(report.Scanned), "file")
	if report.Binaries > 0 {
		summary += ", " + countOf(int(report.Binaries), "binary file") + " skipped"
	}
	if len(report.Findings) > 0 {
		summary += ".\nMove a credential to the vault with `ov vault set NAME`. Accept a value that is none with `ov allow FILE:LINE`"
	}
	warn(cmd, "%s.", summary)
	return nil
}

// showProgress keeps a line of progress on a terminal, from when a scan stops being instant until stop is called.
func showProgress(cmd *cobra.Command, scanner *scan.Scanner) (stop func()) {
	terminal, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !isTerminalFile(terminal) {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		width := 0
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-tick:
				if files, bytes := scanner.Progress(); bytes > 0 {
					width, _ = fmt.Fprintf(terminal, "\rScanned %s, %d MB", countOf(int(files), "file"), bytes/1e6)
				}
			case <-done:
				_, _ = fmt.Fprintf(terminal, "\r%*s\r", width, "")
				close(done)
				return
			}
		}
	}()
	return func() {
		done <- struct{}{}
		<-done
	}
}

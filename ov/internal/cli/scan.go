package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/sarif"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

type scanOptions struct {
	staged, asJSON            bool
	format                    string
	writeBaseline, noBaseline bool
	exclude                   []string
	// blockAt is zero unless the user chose it, and then overrides the policy's.
	blockAt verdict.Severity
	// renewed is the baseline that --write-baseline writes.
	renewed   *scan.Baseline
	baselines scan.Baselines
}

func scanCommand() *cobra.Command {
	options := scanOptions{baselines: scan.Baselines{}}
	cmd := &cobra.Command{
		Use:   "scan [PATH... | -]",
		Short: "Find credentials in files, standard input or the next commit",
		Long: "Find credentials in files, standard input or the next commit, and print where they are,\n" +
			"never their values. Without a path it scans the current directory. It skips binaries,\n" +
			"what Git ignores, and the findings in the project's " + scan.BaselineName + ".\n\n" +
			"The exit status is 0 if all is clean, 1 for findings, and 2 if something could not be scanned.",
		Example: "  ov scan\n  ov scan --staged\n  ov scan --exclude vendor --write-baseline\n" +
			"  ov scan --format sarif src > ov.sarif\n  git log -p | ov scan -",
		RunE: options.run,
	}
	cmd.Flags().BoolVar(&options.staged, "staged", false, "scan what is staged for the next commit, as Git has it")
	cmd.Flags().StringArrayVar(&options.exclude, "exclude", nil, "leave out what matches `GLOB`; repeat it for several")
	cmd.Flags().BoolVar(&options.writeBaseline, "write-baseline", false, "accept the findings, so only new ones fail")
	cmd.Flags().BoolVar(&options.noBaseline, "no-baseline", false, "report the findings in the baseline too")
	cmd.Flags().StringVar(&options.format, "format", "text", "the report's `FORMAT`: text, json or sarif")
	jsonFlag(cmd, &options.asJSON)
	blockAtFlag(cmd, &options.blockAt)
	options.blockAt = 0
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	for _, other := range []string{"staged", "no-baseline"} {
		cmd.MarkFlagsMutuallyExclusive("write-baseline", other)
	}
	return cmd
}

func (o *scanOptions) run(cmd *cobra.Command, paths []string) error {
	switch {
	case !slices.Contains([]string{"text", "json", "sarif"}, o.format):
		return withHint(fmt.Errorf("%q is not a format", o.format), "Use --format text, json or sarif.")
	case slices.Contains(paths, "-") && (o.staged || len(paths) > 1):
		return withHint(errors.New(`"-" cannot be combined with paths or --staged`),
			"Scan standard input in a command of its own.")
	case slices.Contains(paths, "-") && o.writeBaseline:
		return withHint(errors.New("standard input has no baseline"), "Name files or directories.")
	case slices.Contains(paths, ""):
		return withHint(errors.New("a path is empty"), `Name a file or a directory, or "." for this one.`)
	}
	if len(paths) == 0 && !o.staged {
		paths = []string{"."}
	}
	excluded, err := scan.ParseExclusions(o.exclude)
	if err != nil {
		return err
	}
	if o.writeBaseline {
		if err := o.renewBaseline(paths, excluded); err != nil {
			return err
		}
	}
	scanner := scan.Start(excluded)
	stopProgress := showProgress(cmd, scanner)
	err = o.add(cmd, scanner, paths)
	report := scanner.Finish()
	stopProgress()
	if err != nil {
		return err
	}
	if err := o.print(cmd, report); err != nil {
		return err
	}
	switch {
	case len(report.Errors) > 0 && o.writeBaseline:
		return withHint(errors.New("the baseline was not written"), "Mend or --exclude what cannot be scanned.")
	case len(report.Errors) > 0:
		return exitError
	case o.writeBaseline:
		return o.saveBaseline(cmd)
	case len(report.Findings) > 0:
		return exitFound
	}
	return nil
}

func (o *scanOptions) renewBaseline(paths []string, excluded scan.Exclusions) error {
	at, err := scanPlace(directoryOf(paths[0]))
	if err != nil {
		return err
	}
	if o.renewed, err = o.baselines.Open(at.Dir, at.Project); err != nil {
		return err
	}
	return o.renewed.Renew(paths, excluded)
}

func (o *scanOptions) saveBaseline(cmd *cobra.Command) error {
	count, err := o.renewed.Save()
	if err == nil {
		warn(cmd, "%s now accepts %s. Commit it, and rotate any that is a real credential.",
			printable(o.renewed.Path), countOf(count, "finding"))
	}
	return err
}

// add gives the scanner what the arguments name.
func (o *scanOptions) add(cmd *cobra.Command, scanner *scan.Scanner, paths []string) error {
	if o.staged {
		options, err := o.optionsAt(".")
		if err != nil {
			return err
		}
		if err := scanner.AddStaged(paths, options); err != nil {
			return withHint(err, "--staged needs git, and a Git work tree around this directory.")
		}
		return nil
	}
	if paths[0] == "-" {
		o.noBaseline = true
		options, err := o.optionsAt(".")
		if err == nil {
			scanner.AddReader("-", cmd.InOrStdin(), options.Find)
		}
		return err
	}
	byDirectory := map[string]scan.Options{}
	for _, path := range paths {
		dir := directoryOf(path)
		if _, known := byDirectory[dir]; !known {
			options, err := o.optionsAt(dir)
			if err != nil {
				return err
			}
			byDirectory[dir] = options
		}
		scanner.AddPath(path, byDirectory[dir])
	}
	return nil
}

func directoryOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

// optionsAt returns the detectors as a hook would run them in dir, and the baseline, which no hook reads.
func (o *scanOptions) optionsAt(dir string) (scan.Options, error) {
	at, err := scanPlace(dir)
	if err != nil {
		return scan.Options{}, err
	}
	scanner, err := judge.Scanner(at)
	if err != nil {
		return scan.Options{}, err
	}
	scanner.BlockAt = cmp.Or(o.blockAt, scanner.BlockAt)
	if o.writeBaseline {
		scanner.Allowed = nil // CI lacks this machine's allowances, and would fail on them.
	}
	byShape := scanner
	byShape.Known = nil
	options := scan.Options{Find: scanner.Findings, FindInCredentialFile: byShape.Findings, Baseline: o.renewed}
	if !o.writeBaseline && !o.noBaseline {
		options.Baseline, err = o.baselines.Open(at.Dir, at.Project)
	}
	return options, err
}

func scanPlace(dir string) (event.Place, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return event.Place{}, withHint(err, "Change to a directory that exists.")
	}
	// A CI job may have no home, and then has no allowances and no user policy.
	home, _ := dirs.UserHome()
	project := home.ProjectRoot(dir)
	// Outside Git, the project is the working directory, for all that lies under it.
	outsideGit := project == dir && !dirs.IsRepository(dir)
	if wd, err := os.Getwd(); err == nil && outsideGit && isUnder(dir, wd) {
		project = wd
	}
	return event.Place{Home: home, Dir: dir, Project: project, Environ: os.Environ()}, nil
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
		return printJSON(cmd, sarif.Log(report, version()))
	}
	if o.writeBaseline {
		return nil
	}
	for _, f := range report.Findings {
		say(cmd, "%s:%d:%d: %s (%s)", printable(f.File), f.Line, f.Column, f.Detector, f.Severity)
	}
	summary := countOf(len(report.Findings), "finding") + " in " + countOf(int(report.Scanned), "file")
	if report.Baselined > 0 {
		summary += ", " + strconv.Itoa(report.Baselined) + " more in the baseline"
	}
	if report.Binaries > 0 {
		summary += ", " + countOf(int(report.Binaries), "binary file") + " skipped"
	}
	if len(report.Findings) > 0 {
		summary += ".\nMove a credential to the vault with `ov vault set NAME`. " +
			"Accept a value that is none with `ov allow FILE:LINE`"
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

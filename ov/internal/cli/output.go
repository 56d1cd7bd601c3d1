package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
)

// exitStatus ends a command that has already said all it has to say.
type exitStatus int

const (
	// exitFound is a check's negative answer: findings, a stop, a failed test.
	exitFound exitStatus = 1
	// exitError means that the command could not do its job.
	exitError exitStatus = 2
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// foundIf returns the error of a check that has printed its answer: that of printing, or else its status.
func foundIf(found bool, err error) error {
	if err == nil && found {
		return exitFound
	}
	return err
}

// withHint adds the next step to an error.
func withHint(err error, hint string) error { return fmt.Errorf("%w\n%s", err, hint) }

func helpHint(cmd *cobra.Command) string { return "See `" + cmd.CommandPath() + " --help`." }

// say prints one line of a command's answer.
func say(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintln(cmd.OutOrStdout(), printableLines(fmt.Sprintf(format, args...)))
}

// warn prints one line that is not part of the answer.
func warn(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "ov:", printableLines(fmt.Sprintf(format, args...)))
}

// printJSON prints the answer to --json.
func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// labelled is a table of labels and their texts.
type labelled [][]string

// add gives each line of a text a row, so that an empty one has none.
func (l *labelled) add(label, text string) {
	for line := range strings.Lines(text) {
		*l, label = append(*l, []string{label, strings.TrimSpace(line)}), ""
	}
}

// printTable prints rows in aligned columns.
func printTable(cmd *cobra.Command, rows [][]string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// printable escapes what a terminal would obey or hide, so that a user's text stays text.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// printableLines is printable for a message whose line breaks are ours.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// countOf returns "1 file" or "2 files".
func countOf(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

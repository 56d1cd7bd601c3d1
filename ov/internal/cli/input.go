package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ov-guard/ov/ov/internal/prompt"
	"github.com/ov-guard/ov/ov/internal/vault"
)

func isTerminalFile(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// pipedSecret reads stdin, less an editor's byte order mark and one final line break.
// It stops just past the largest value.
func pipedSecret() (string, error) {
	decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
	piped, err := io.ReadAll(io.LimitReader(decoded, int64(vault.MaxValueSize+len("\r\n")+1)))
	text, hadBreak := strings.CutSuffix(string(piped), "\n")
	if hadBreak {
		text = strings.TrimSuffix(text, "\r")
	}
	return text, err
}

// confirmed asks a question on the terminal. Anything but a yes is a no.
func confirmed(cmd *cobra.Command, question string) bool {
	_, _ = fmt.Fprint(cmd.ErrOrStderr(), question+" [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// askSecret reads one line from the terminal without showing it, or else from a pipe.
// With a second question, a person must type the same line again, unless it is empty.
func askSecret(cmd *cobra.Command, question, again string) (string, error) {
	if !isTerminalFile(os.Stdin) {
		return pipedSecret()
	}
	terminal := prompt.New(os.Stdin, cmd.ErrOrStderr())
	secret, err := terminal.Line(question)
	if err != nil || again == "" || secret == "" {
		return secret, err
	}
	repeated, err := terminal.Line(again)
	if err == nil && repeated != secret {
		err = withHint(errors.New("the two entries differ"), "Nothing was written. Try again.")
	}
	return secret, err
}

// maxKeyFile is far more than a key or a token takes.
const maxKeyFile = 64 << 10

// readSmall reads a key or a token from a file or a pipe. Its error leaves out
// the path, since a common mistake is to give the secret in the path's place.
func readSmall(path string) ([]byte, error) {
	file, err := os.Open(path)
	var content []byte
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(file, maxKeyFile))
		_ = file.Close()
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the file cannot be read: %w", unreadable.Err)
	}
	return content, err
}

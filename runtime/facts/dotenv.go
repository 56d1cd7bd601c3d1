package facts

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// maxDotenv is the size of the largest dotenv file that is judged by its content. A larger one holds secrets.
const maxDotenv = 256 << 10

// Dotenv is a file of variables as it is on the disk.
type Dotenv struct {
	Text string
	credential.Outline
}

// Dotenv reads a file that is a credential file only by being named like a dotenv file. It is nil
// for any other, and for one that cannot be read whole.
func (c *Credentials) Dotenv(file string) *Dotenv {
	return remembered(&c.dotenvs, file, func() *Dotenv {
		actual := c.disk.Resolve(file)
		if !namedDotenv(actual) || c.added != nil && c.added(file)+c.added(actual) != "" {
			return nil
		}
		text, whole := c.disk.Lines(actual, 0, 0, maxDotenv)
		info := c.disk.Stat(actual)
		if info == nil || !info.Mode().IsRegular() || !whole {
			return nil
		}
		if unreadable := text == "" && info.Size() > int64(len("\ufeff")); unreadable {
			return nil
		}
		outline := credential.OutlineOf(text)
		if wildcard.MatchAny([]string{"*.test", "*.testing", "*.ci", "*.e2e", "*/test.env", "*/ci.env"}, actual) {
			outline = outline.ShowingStock()
		}
		return &Dotenv{text, outline}
	})
}

func namedDotenv(file string) bool {
	return sensitive.Dotenv(file) || strings.HasSuffix(file, ".dev.vars")
}

// isPlainDotenv reports whether a file has no secret in it, and the call cannot get at a version that has.
func (c *Credentials) isPlainDotenv(file string) bool {
	if d := c.Dotenv(file); d == nil || d.HasSecret() {
		return false
	}
	if c.call.Phase != event.BeforeTool {
		return true
	}
	script, actual := c.call.Effects(), c.disk.Resolve(file)
	showsHistory := slices.ContainsFunc(script.Commands, func(command effect.Command) bool {
		return command.Program == "git" && slices.ContainsFunc(command.Words, func(w effect.Word) bool {
			_, path, _ := strings.Cut(w.Text, ":")
			return namedDotenv(path)
		})
	})
	fills := func(e effect.Effect) bool {
		return e.Kind == effect.Write && e.From.Origin != "" && c.disk.Resolve(e.Path) == actual
	}
	return !showsHistory && !script.Has(fills)
}

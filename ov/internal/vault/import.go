package vault

import (
	"fmt"
	"io"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/dotenv"
)

// Import is a dotenv file, read for storing.
type Import struct {
	Secrets Secrets
	// Doubts name the lines whose values may not be what the file's own readers make of them.
	Doubts []string
}

// FromDotenv reads a dotenv file, and marks its ordinary settings.
func FromDotenv(file io.Reader) (Import, error) {
	entries, err := dotenv.Parse(file)
	if err != nil {
		return Import{}, err
	}
	var read Import
	for _, entry := range entries {
		s := Secret{Name: entry.Name, Value: entry.Value, Expands: entry.Expands}
		s.Setting = credential.IsSetting(entry.Name, entry.Value)
		if err := s.check(); err != nil {
			return Import{}, fmt.Errorf("line %d: %w", entry.Line, err)
		}
		read.Secrets = append(read.Secrets, s)
		line := fmt.Sprintf("line %d (%s)", entry.Line, s.Name)
		if credential.IsEncrypted(s.Value) {
			read.Doubts = append(read.Doubts, line+" is encrypted, and will not work; import the decrypted text")
		} else if entry.Doubt != "" {
			read.Doubts = append(read.Doubts, line+" is ambiguous: "+entry.Doubt)
		}
	}
	return read, nil
}

// Dotenv returns the effective secrets as the text of a dotenv file.
func (list Secrets) Dotenv() string {
	var text strings.Builder
	for _, s := range list.Effective() {
		text.WriteString(dotenv.Entry{Name: s.Name, Value: s.Value, Expands: s.Expands}.String() + "\n")
	}
	return text.String()
}

// Export writes Dotenv to a new private file.
func (list Secrets) Export(file string) error { return createSynced(file, []byte(list.Dotenv())) }

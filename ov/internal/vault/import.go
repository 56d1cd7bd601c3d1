package vault

import (
	"fmt"
	"io"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/dotenv"
)

// FromDotenv reads a dotenv file, and marks its ordinary settings.
func FromDotenv(file io.Reader) (Secrets, error) {
	entries, err := dotenv.Parse(file)
	if err != nil {
		return nil, err
	}
	secrets := make(Secrets, len(entries))
	for i, entry := range entries {
		secrets[i] = Secret{Name: entry.Name, Value: entry.Value, Setting: credential.IsSetting(entry.Name, entry.Value)}
		if err := secrets[i].check(); err != nil {
			return nil, fmt.Errorf("line %d: %w", entry.Line, err)
		}
	}
	return secrets, nil
}

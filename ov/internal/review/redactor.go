package review

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/detectors/mask"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/redact"
)

// withheld stands for a value that is known to be secret, though no detector names it.
const withheld = "[withheld]"

// redactor takes credentials out of what is sent.
type redactor struct {
	scanner redact.Scanner
	known   *mask.Set
	privacy policy.Privacy
}

// newRedactor uses a scanner, a policy's rules on private data, and the secrets' exact values.
func newRedactor(scanner redact.Scanner, privacy policy.Privacy, secrets []string) redactor {
	var known []mask.Secret
	for _, value := range secrets {
		if value != "" {
			known = append(known, mask.Secret{Value: value, Replacement: withheld})
		}
	}
	return redactor{scanner: scanner, known: mask.New(known), privacy: privacy}
}

func (r redactor) text(text string) string { return r.field("", text) }

func (r redactor) field(name, text string) string {
	var masked strings.Builder
	w := r.known.NewWriter(&masked)
	_, _ = w.Write([]byte(text)) // A Builder never fails.
	_ = w.Close()
	return r.privacy.Hide(name, r.scanner.Redact(masked.String()))
}

// arguments decodes a call's arguments and redacts each string, so that no escape hides a credential.
func (r redactor) arguments(raw []byte) any { return r.value("", decode(raw)) }

func decode(raw []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // The envelope or the transcript has been parsed already.
	return value
}

func (r redactor) value(name string, value any) any {
	if _, isFlag := value.(bool); !isFlag && sensitive.SecretVariable(name) {
		return withheld
	}
	switch value := value.(type) {
	case string:
		return r.field(name, value)
	case json.Number:
		if hidden := r.field(name, value.String()); hidden != value.String() {
			return hidden
		}
	case []any:
		for i := range value {
			value[i] = r.value(name, value[i])
		}
	case map[string]any:
		redacted := make(map[string]any, len(value))
		for key, member := range value {
			redacted[r.text(key)] = r.value(key, member)
		}
		return redacted
	}
	return value
}

package vault

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/verdict"
)

// The limits of a secret. A name and a value together fit Linux's 128 KiB for one variable.
const (
	MaxNameLength = 255
	MaxValueSize  = 127 << 10
)

// The errors that callers give a next step for.
var (
	ErrNotFound = errors.New("there is no secret named")
	ErrExists   = errors.New("already holds")
)

// Secret is one stored value.
type Secret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Setting marks an ordinary value that came in with a dotenv file. It is injected but not masked.
	Setting bool `json:"setting,omitempty"`
	// Expands marks a value from a dotenv file that refers to other variables.
	Expands bool      `json:"expands,omitempty"`
	Env     Env       `json:"env,omitempty"`
	Updated time.Time `json:"updated"`
	// Scope is the vault that the secret was read from.
	Scope Scope `json:"-"`

	// extends is set by Resolve on a value that refers to its own variable.
	extends bool
}

// Secrets is a list in which the first secret of a name hides any later one.
type Secrets []Secret

// Find returns the secret of that name. The error wraps ErrNotFound if there is none.
func (list Secrets) Find(name string) (Secret, error) {
	if i := slices.IndexFunc(list, func(s Secret) bool { return s.Name == name }); i >= 0 {
		return list[i], nil
	}
	if err := CheckName(name); err != nil {
		return Secret{}, err
	}
	return Secret{}, fmt.Errorf("%w %s", ErrNotFound, name)
}

// Listing is what may be shown of a secret.
type Listing struct {
	Name    string    `json:"name"`
	Scope   string    `json:"scope"`
	Env     Env       `json:"env,omitempty"`
	Masked  bool      `json:"masked"`
	Updated time.Time `json:"updated"`
}

// Listings describes the secrets without their values.
func (list Secrets) Listings() []Listing {
	listings := make([]Listing, len(list))
	for i, s := range list {
		listings[i] = Listing{Name: s.Name, Scope: s.Scope.Kind(), Env: s.Env, Masked: !s.Setting, Updated: s.Updated}
	}
	return listings
}

// CheckName refuses what cannot name a secret. The error does not repeat the
// input, since a common mistake is to put the value in the name's place.
func CheckName(name string) error {
	if len(name) > MaxNameLength || !dotenv.IsName(name) {
		return fmt.Errorf("a name is up to %d letters, digits and underscores, and does not start with a digit, "+
			"as in STRIPE_KEY", MaxNameLength)
	}
	if slices.ContainsFunc(secret.Scan(name), func(f secret.Finding) bool { return f.Severity >= verdict.High }) {
		return errors.New("that name looks like a credential; give a variable's name, such as STRIPE_KEY")
	}
	return nil
}

func (s Secret) check() error {
	if err := cmp.Or(CheckName(s.Name), s.Env.Check()); err != nil {
		return err
	}
	switch {
	case strings.TrimSpace(s.Value) == "" && !s.Setting:
		return fmt.Errorf("the value for %s is empty; give one with more than blanks", s.Name)
	case len(s.Value) > MaxValueSize:
		return fmt.Errorf("the value for %s is over %d KiB, more than an environment variable holds; "+
			"keep it in a file, encrypted under a key that is stored here", s.Name, MaxValueSize>>10)
	case !utf8.ValidString(s.Value) || strings.ContainsRune(s.Value, 0):
		return fmt.Errorf("the value for %s is not UTF-8 text; store binary data as base64", s.Name)
	}
	return nil
}

// The lengths of a generated value. The default holds 256 bits.
const (
	DefaultLength = 43
	MinLength     = 8
	MaxLength     = 4096
)

// Generate returns a random value of letters and digits, which needs no escaping anywhere.
func Generate(length int) (string, error) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	if length < MinLength || length > MaxLength {
		return "", fmt.Errorf("the length must be from %d to %d", MinLength, MaxLength)
	}
	value, random := make([]byte, 0, length), make([]byte, length)
	for len(value) < length {
		_, _ = rand.Read(random) // It never fails.
		for _, b := range random[:length-len(value)] {
			// Dropping what falls outside the alphabet keeps every character equally likely.
			if i := int(b % 64); i < len(alphabet) {
				value = append(value, alphabet[i])
			}
		}
	}
	return string(value), nil
}

// Package allowance keeps the values and the calls that a user has accepted in a project,
// as keyed fingerprints. Each is a file of its own, so no change needs a lock.
package allowance

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ov-guard/ov/shared/dirs"
)

// version is the format of the key and of each allowance.
const version = 1

// digestSize is the bytes in a fingerprint, and in the name of a project's folder.
const digestSize = 12

// Allowance is one accepted value or call.
type Allowance struct {
	Version     int    `json:"version"`
	Fingerprint string `json:"fingerprint"`
	// ID is shared by the values that were accepted together, and Rule says what they were taken for.
	ID      string    `json:"id"`
	Rule    string    `json:"rule"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`
	// Call is nil for a value.
	Call *Call `json:"call,omitempty"`
}

// Set is the values accepted in one project. It reads nothing until it is
// asked about a value, and is safe for concurrent use.
type Set struct {
	project, dir func() string
	accepted     func() []string
	// A key is made only for a fingerprint that is to be stored.
	existingKey, key func() ([]byte, error)
	// currentKey is existingKey, read again each time.
	currentKey func() ([]byte, error)
}

// Of returns the allowances of the project with the given root. With no home the set is empty.
func Of(home dirs.Home, root string) *Set {
	base := filepath.Join(home.Data(), "allowances")
	load := func(create bool) ([]byte, error) {
		if home == "" {
			return nil, fs.ErrNotExist
		}
		return loadKey(filepath.Join(base, "key.json"), create)
	}
	s := &Set{currentKey: func() ([]byte, error) { return load(false) }}
	s.existingKey = sync.OnceValues(s.currentKey)
	s.key = sync.OnceValues(func() ([]byte, error) { return load(true) })
	s.project = sync.OnceValue(func() string { return dirs.ProjectKey(root) })
	s.dir = func() string { return filepath.Join(base, dirs.Digest(s.project(), digestSize)) }
	s.accepted = sync.OnceValue(func() []string {
		fingerprints, _ := s.fingerprints() // What cannot be read allows nothing.
		return fingerprints
	})
	return s
}

// Has reports whether the user has accepted the value.
func (s *Set) Has(value string) bool {
	if len(s.accepted()) == 0 {
		return false
	}
	key, err := s.existingKey()
	_, found := slices.BinarySearch(s.accepted(), fingerprint(key, value))
	return err == nil && found
}

// Fingerprint returns the name by which a value can be accepted later.
func (s *Set) Fingerprint(value string) (string, error) {
	key, err := s.key()
	if err != nil {
		return "", err
	}
	return fingerprint(key, value), nil
}

func fingerprint(key []byte, value string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(value))
	return hex.EncodeToString(mac.Sum(nil)[:digestSize])
}

// Add accepts the values with the given fingerprints.
func (s *Set) Add(id, rule string, fingerprints []string) error {
	for _, f := range fingerprints {
		if _, err := hex.DecodeString(f); err != nil {
			return errDamagedRecord
		}
		if err := createJSON(s.path(f), s.newAllowance(id, rule, f, nil)); err != nil {
			return err
		}
	}
	return nil
}

var errDamagedRecord = errors.New("the record is damaged; repeat the call that was stopped, then allow it")

func (s *Set) newAllowance(id, rule, fingerprint string, call *Call) Allowance {
	return Allowance{version, fingerprint, id, rule, s.project(), time.Now().UTC().Truncate(time.Second), call}
}

// Remove withdraws an allowance that List returned.
func (s *Set) Remove(a Allowance) error { return os.Remove(s.path(a.Fingerprint)) }

// List returns the allowances that hold, oldest first.
func (s *Set) List() ([]Allowance, error) {
	fingerprints, err := s.fingerprints()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := make([]Allowance, len(fingerprints))
	for i, f := range fingerprints {
		if err := readJSON(s.path(f), &list[i], &list[i].Version); err != nil {
			return nil, err
		}
		list[i].Fingerprint = f
	}
	list = slices.DeleteFunc(list, Allowance.expired)
	slices.SortStableFunc(list, func(a, b Allowance) int { return a.Time.Compare(b.Time) })
	return list, nil
}

func (s *Set) path(fingerprint string) string { return filepath.Join(s.dir(), fingerprint+".json") }

// fingerprints returns those of the accepted values, sorted.
func (s *Set) fingerprints() ([]string, error) {
	entries, err := os.ReadDir(s.dir())
	var fingerprints []string
	for _, entry := range entries {
		if f, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			fingerprints = append(fingerprints, f)
		}
	}
	return fingerprints, err
}

package allowance

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"time"
)

// OnceLife is how long the allowance of a single call waits for it.
const OnceLife = 10 * time.Minute

// Call is what an allowance of a call has beside its fingerprint.
type Call struct {
	// Summary shows the call, with no secret in it. Rules are those that it may break.
	Summary string   `json:"summary"`
	Rules   []string `json:"rules"`
	// Expires is zero for a call that is allowed for good. Any other passes once.
	Expires time.Time `json:"expires,omitzero"`
}

// CallFingerprint returns the name by which a call can be accepted later. identity is all that makes it the same call.
func (s *Set) CallFingerprint(identity string) (string, error) {
	return s.Fingerprint(callPrefix + identity)
}

// callPrefix keeps a call from being taken for a value, which never has a NUL.
const callPrefix = "call\x00"

// AddCall accepts the call with the given fingerprint, in place of any earlier allowance of it.
func (s *Set) AddCall(id, fingerprint string, call Call) error {
	if _, err := hex.DecodeString(fingerprint); err != nil || len(call.Rules) == 0 {
		return errDamagedRecord
	}
	_ = os.Remove(s.path(fingerprint)) // There may be none.
	used, _ := filepath.Glob(filepath.Join(s.dir(), "*"+usedSuffix))
	for _, path := range used {
		_ = os.Remove(path)
	}
	return createJSON(s.path(fingerprint), s.newAllowance(id, call.Rules[0], fingerprint, &call))
}

// ForCall returns the allowance of a call, if it has one that has not expired. identity is asked for only if it may.
func (s *Set) ForCall(identity func() string) (Allowance, bool) {
	if len(s.accepted()) == 0 {
		return Allowance{}, false
	}
	return s.readCall(identity(), "")
}

// JustUsed returns the allowance that a call used up in the last minute, for those who judge it after the hook.
func (s *Set) JustUsed(identity string) (Allowance, bool) {
	a, found := s.readCall(identity, usedSuffix)
	info, err := os.Stat(s.path(a.Fingerprint) + usedSuffix)
	return a, found && err == nil && time.Since(info.ModTime()) < time.Minute
}

const usedSuffix = ".used"

func (s *Set) readCall(identity, suffix string) (a Allowance, found bool) {
	key, err := s.existingKey()
	if err != nil {
		return a, false
	}
	err = readJSON(s.path(fingerprint(key, callPrefix+identity))+suffix, &a, &a.Version)
	return a, err == nil && a.Call != nil && !a.expired()
}

// Use uses up the allowance of a single call, and reports whether it was still there. Of parallel hooks, one gets it.
func (s *Set) Use(a Allowance) bool {
	if a.Call.Expires.IsZero() {
		return true
	}
	path := s.path(a.Fingerprint)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // Without it, only JustUsed is lost.
	return os.Rename(path, path+usedSuffix) == nil
}

func (a Allowance) expired() bool {
	return a.Call != nil && !a.Call.Expires.IsZero() && time.Now().After(a.Call.Expires)
}

// Package membership is this user's membership of a team: where its bundle comes from,
// which keys may sign it, and the last good copy. It is offline and takes no lock.
package membership

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"aead.dev/minisign"

	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// Version is the format of each of the files.
const Version = 1

// ErrNotJoined means that the user is in no team.
var ErrNotJoined = errors.New("you have not joined a team")

// Membership is what Join records.
type Membership struct {
	statefile.Format
	// Source is a URL or an absolute path.
	Source string               `json:"source"`
	Keys   []minisign.PublicKey `json:"keys"`
	// Serial and Enforcing outlive the cached bundle that they describe.
	Serial    int64 `json:"serial"`
	Enforcing bool  `json:"enforcing"`
	// Verified is the digest of the bundle whose signature was last checked, and of the keys it was checked with.
	Verified string `json:"verified,omitempty"`
	// CertFile and CertDir are SSL_CERT_FILE and SSL_CERT_DIR as the user had them when joining.
	CertFile string `json:"cert_file,omitempty"`
	CertDir  string `json:"cert_dir,omitempty"`
}

// Team is a membership and the policy that it brings.
type Team struct {
	Membership
	Bundle bundle.Bundle
	// Policy is nil when there is no valid bundle. Fault then says why, and Mend what the user can run.
	Policy *document.Policy
	Fault  error
	Mend   string
}

// Files names a user's team files.
type Files struct{ Home dirs.Home }

// Membership holds what Join records.
func (f Files) Membership() string { return filepath.Join(f.Home.Config(), "team.json") }

// Token holds the bearer token for the source.
func (f Files) Token() string { return filepath.Join(f.Home.Config(), "team.token") }

// Bundle holds the last good bundle.
func (f Files) Bundle() string { return filepath.Join(f.Home.Data(), "team.bundle") }

// LastSync holds the latest Attempt.
func (f Files) LastSync() string { return filepath.Join(f.Home.State(), "team-sync.json") }

// Stamp holds the time at which a sync was last started.
func (f Files) Stamp() string { return filepath.Join(f.Home.State(), "team-sync.stamp") }

// Lock holds the writers' lock.
func (f Files) Lock() string { return filepath.Join(f.Home.State(), "team.lock") }

// Load returns the user's team, or nil if there is none. It never returns a bundle that the pinned keys did not sign.
func Load(home dirs.Home) *Team {
	f := Files{home}
	t := f.Load()
	if t != nil && t.Fault != nil {
		// A join or a leave may have come between the two reads.
		return f.Load()
	}
	return t
}

// Load reads the files once. A reader without the lock uses the package's Load.
func (f Files) Load() *Team {
	t := &Team{}
	if err := statefile.Load(f.Membership(), Version, &t.Membership); statefile.Absent(err) {
		return nil
	} else if err != nil {
		// Whether the team enforces is lost with the file, so assume that it does.
		mend := "ov policy join SOURCE --key PUBLIC-KEY"
		return &Team{Membership: Membership{Enforcing: true}, Fault: err, Mend: mend}
	}
	file, err := statefile.Read(f.Bundle(), bundle.MaxSize)
	if err == nil {
		t.Bundle, t.Policy, err = Open(file, t.Membership, false)
	}
	if err != nil {
		t.Fault, t.Mend = fmt.Errorf("the saved bundle cannot be used: %w", err), "ov policy sync"
	}
	return t
}

// Open verifies a bundle for a membership and reads its policy.
func Open(file []byte, m Membership, thorough bool) (b bundle.Bundle, policy *document.Policy, err error) {
	// Checking a signature would be a third of what a policy costs each call. The
	// Digest is as hard to forge as the keys beside it, and any other bytes get the full check.
	if !thorough && m.Verified == m.Digest(file) {
		b, err = bundle.Unverified(file)
	} else {
		b, err = bundle.Open(file, m.Keys)
	}
	if err != nil {
		return bundle.Bundle{}, nil, err
	}
	if b.Serial < m.Serial {
		const older = "its serial, %d, is older than %d, which this machine has seen"
		return bundle.Bundle{}, nil, fmt.Errorf(older, b.Serial, m.Serial)
	}
	policy, err = document.ParseSigned(b.Policy, thorough)
	if err != nil {
		return bundle.Bundle{}, nil, fmt.Errorf("its policy is not valid: %w", err)
	}
	return b, policy, nil
}

// Digest binds a bundle to the keys that it was checked with.
func (m Membership) Digest(file []byte) string {
	hash := sha256.New()
	for _, key := range m.Keys {
		hash.Write([]byte(key.String()))
	}
	hash.Write(file)
	return hex.EncodeToString(hash.Sum(nil))
}

// Pins reports whether a key is one of the team's.
func (m Membership) Pins(key minisign.PublicKey) bool {
	return slices.ContainsFunc(m.Keys, func(pinned minisign.PublicKey) bool { return pinned.Equal(key) })
}

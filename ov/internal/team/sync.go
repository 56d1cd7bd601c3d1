// Package team joins, syncs and leaves a team. It orders its writes so that a hook needs no lock.
package team

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"aead.dev/minisign"

	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
)

// Join saves a membership once its source has given a valid bundle. Joining the
// same team again replaces the source and the keys, and still refuses an older serial.
func Join(home dirs.Home, source string, keys []minisign.PublicKey, token string) (*membership.Team, error) {
	f := membership.Files{Home: home}
	source, err := resolve(source)
	if err != nil {
		return nil, err
	}
	if token != "" && (!isURL(source) || !weburl.ValidHeader("Authorization", token)) {
		return nil, errors.New("a bearer token is one line of text, and goes with a URL")
	}
	token = cmp.Or(token, tokenFor(f, source))
	got, err := fetchBundle(source, token, "")
	if err != nil {
		return nil, err
	}
	next := membership.Membership{
		Source:   source,
		Keys:     keys,
		CertFile: os.Getenv("SSL_CERT_FILE"),
		CertDir:  os.Getenv("SSL_CERT_DIR"),
	}
	if _, err := accept(got.file, next, &membership.Team{}); err != nil && f.Load() == nil {
		return nil, err // Not even the lock is made for a bundle that is refused.
	}
	unlock, err := statefile.Lock(f.Lock())
	if err != nil {
		return nil, err
	}
	defer unlock()

	old := cmp.Or(f.Load(), &membership.Team{})
	if errors.Is(old.Fault, statefile.ErrNewer) {
		return nil, old.Fault
	}
	if old.Source != "" && old.Source != source && !slices.ContainsFunc(keys, old.Pins) {
		return nil, fmt.Errorf("you are in another team, at %s; run `ov policy leave` first",
			weburl.Display(old.Source))
	}
	next.Serial = old.Serial
	joined, err := accept(got.file, next, old)
	if err != nil {
		return nil, err
	}
	if old.Source != "" {
		// While the bundle is swapped, a hook must accept the old one and the new one.
		both := old.Membership
		both.Keys = slices.Concat(old.Keys, keys)
		if err := statefile.Save(f.Membership(), membership.Version, &both); err != nil {
			return nil, err
		}
	}
	if err := f.Store(got.file, joined); err != nil {
		return nil, err
	}
	if token == "" {
		err = remove(f.Token())
	} else {
		err = statefile.Save(f.Token(), membership.Version, &credential{Source: source, Token: token})
	}
	return joined, errors.Join(err, f.Record(membership.Attempt{ETag: got.etag, Serial: joined.Serial}))
}

// Sync fetches the team's bundle and keeps it if it is valid and not older.
// Whatever goes wrong, the last good bundle stays. It reports whether that was replaced.
func Sync(home dirs.Home) (t *membership.Team, changed bool, err error) {
	f := membership.Files{Home: home}
	before := membership.Load(home)
	if before == nil {
		return nil, false, membership.ErrNotJoined
	}
	if before.Source == "" {
		return before, false, before.Fault
	}
	attempt := membership.LastAttempt(home)
	if before.Policy == nil || attempt.Serial != before.Bundle.Serial {
		attempt = membership.Attempt{}
	}
	// The lock is not held over the network, so the team is read again under it.
	got, err := fetchBundle(before.Source, tokenFor(f, before.Source), attempt.ETag)
	unlock, lockErr := statefile.Lock(f.Lock())
	if lockErr != nil {
		return before, false, lockErr
	}
	defer unlock()
	t = f.Load()
	if t == nil {
		return nil, false, membership.ErrNotJoined
	}
	if t.Source != before.Source || t.Bundle.Serial != before.Bundle.Serial {
		// Another sync got there first. What it found may be newer than our download, which is no rollback.
		if _, stale := accept(got.file, t.Membership, t); stale != nil || t.Source != before.Source {
			return t, false, nil
		}
	}
	if err == nil && got.file != nil {
		t, changed, err = update(f, t, got.file)
	}
	if err != nil {
		attempt.Error = err.Error()
		_ = f.Record(attempt) // The first error is the one to report.
		return t, false, err
	}
	return t, changed, f.Record(membership.Attempt{ETag: got.etag, Serial: t.Bundle.Serial})
}

// update stores a downloaded bundle if it is valid and new, and returns the team as it is then.
func update(f membership.Files, current *membership.Team, file []byte) (t *membership.Team, changed bool, err error) {
	next, err := accept(file, current.Membership, current)
	if err != nil || current.Policy != nil && next.Serial <= current.Serial {
		return current, false, err
	}
	if err := f.Store(file, next); err != nil {
		return current, false, err
	}
	return next, true, nil
}

// accept returns the team that a downloaded bundle makes of a membership, in place of current.
func accept(file []byte, m membership.Membership, current *membership.Team) (*membership.Team, error) {
	m.Serial = max(m.Serial, current.Bundle.Serial)
	b, policy, err := membership.Open(file, m, true)
	switch {
	case err != nil:
	case b.Serial == current.Bundle.Serial && !same(b, current.Bundle):
		err = fmt.Errorf("it differs from the saved bundle but has the same serial, %d; sign it with a higher one",
			b.Serial)
	case b.Expired() && b.Serial != m.Serial:
		// One that was accepted before may come back, so that a lost cache can be mended.
		err = fmt.Errorf("it expired on %s; ask your team to sign a new one", b.Expires.Format(time.DateOnly))
	}
	if err != nil {
		return nil, fmt.Errorf("the bundle is refused: %w", err)
	}
	m.Serial, m.Enforcing, m.Verified = b.Serial, policy.Enforces(), m.Digest(file)
	return &membership.Team{Membership: m, Bundle: b, Policy: policy}, nil
}

func same(a, b bundle.Bundle) bool {
	return a.Expires.Equal(b.Expires) && bytes.Equal(a.Policy, b.Policy)
}

// Leave forgets the team, its bundle and its token.
func Leave(home dirs.Home) error {
	f := membership.Files{Home: home}
	if f.Load() == nil {
		return membership.ErrNotJoined
	}
	unlock, err := statefile.Lock(f.Lock())
	if err != nil {
		return err
	}
	defer unlock()
	// The membership goes first: without its bundle it would deny every call.
	return remove(f.Membership(), f.Bundle(), f.Token(), f.LastSync())
}

func remove(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// DistrustEnvironment is for a process that a hook started. A repository's settings
// can set a hook's variables, and these two choose who may pose as the team's servers.
func DistrustEnvironment(home dirs.Home) error {
	var m membership.Membership
	if t := membership.Load(home); t != nil {
		m = t.Membership
	}
	return errors.Join(os.Setenv("SSL_CERT_FILE", m.CertFile), os.Setenv("SSL_CERT_DIR", m.CertDir))
}

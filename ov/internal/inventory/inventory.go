// Package inventory knows where a user's secrets are: in the project's credential files,
// the logins in the home, the vault and the environment. It keeps their digests, and never a value.
package inventory

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/ov/internal/detach"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/event"
)

// Inventory is the secrets of one place. It reads nothing until Secrets is called, and is for one goroutine.
type Inventory struct {
	at event.Place
	// Thorough has the whole project searched for credential files. Without it only the nearest folders are watched.
	Thorough Effort
	// Written lists the files that a call has just changed, and Added reports
	// whether a policy makes a path a credential file. Both may be nil.
	Written func() []string
	Added   func(path string) bool

	loaded bool
	set    *known.Set
	files  *fileIndex
	// vaultsBehind is set when a vault has changed since it was indexed.
	vaultsBehind bool
}

// Effort is how hard an inventory looks for credential files that it does not know yet.
type Effort uint8

// The efforts, least first.
const (
	Watch Effort = iota
	// SearchIfSmall searches a project that was quick to search the last time.
	SearchIfSmall
	Search
)

// At returns the inventory of a place.
func At(at event.Place) *Inventory { return &Inventory{at: at} }

// Secrets returns the set of them, as they are now.
func (inv *Inventory) Secrets() *known.Set {
	if !inv.loaded {
		inv.loaded = true
		inv.files = loadFileIndex(inv)
		vaults, behind := vaultSources(inv.at)
		inv.vaultsBehind = behind
		inherited := known.Source{Digests: known.Digest(credential.InEnvironment(inv.at.Environ), nil)}
		inv.set = known.NewSet(append(slices.Concat(inv.files.sources(), vaults), inherited))
	}
	return inv.set
}

// vaultRetry spares a locked keychain from being asked at every call.
const vaultRetry = 10 * time.Minute

// Upkeep stores what was learned, and has another process index a vault that this one must not open.
// A failure costs only time: the next call learns the same.
func (inv *Inventory) Upkeep() {
	if inv.at.Home == "" || !inv.loaded && inv.Thorough == Watch {
		return
	}
	inv.Secrets()
	_ = inv.files.save()
	if inv.vaultsBehind && statefile.Due(filepath.Join(inv.at.Home.State(), "vault-index.stamp"), vaultRetry) {
		_ = detach.Start(inv.at.Project, "vault", "list")
	}
}

func digest(secrets []credential.Secret) known.Digests {
	salt := make([]byte, 12)
	_, _ = rand.Read(salt) // It never fails.
	return known.Digest(secrets, salt)
}

// stampOf changes when a file or a folder's list of names does. It is empty for one that is not there.
func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36) + "-" + strconv.FormatInt(info.Size(), 36)
}

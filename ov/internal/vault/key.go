package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"filippo.io/age"
)

// KeyStorage is where the key is kept.
type KeyStorage string

// The places for the key. The choice is made once, at the first write.
const (
	InKeychain KeyStorage = "keychain"
	InFile     KeyStorage = "file"
)

// keyRecord says where the key is and which key it is. It holds nothing secret.
type keyRecord struct {
	Version int        `json:"version"`
	Storage KeyStorage `json:"storage"`
	// Recipient is the public key. It also names the keychain's item, so that two
	// home directories on one keychain never overwrite each other's key.
	Recipient string `json:"recipient"`
}

var errNoKeyYet = errors.New("the vault is not set up")

// KeyFile returns the path of the key when it is kept InFile.
func (s *Store) KeyFile() string { return filepath.Join(s.dir, "key.txt") }

func (s *Store) recordFile() string { return filepath.Join(s.dir, "vault.json") }

// KeyStorage says where the key is kept, or "" before the first write. It does not fetch the key.
func (s *Store) KeyStorage() KeyStorage {
	record, _ := s.readRecord()
	return record.Storage
}

// readRecord returns errNoKeyYet only when a new key would strand nothing.
func (s *Store) readRecord() (keyRecord, error) {
	// The record is written before any vault. Listing the vaults first therefore
	// cannot mistake another process's first write for a lost record.
	files, err := s.files()
	if err != nil {
		return keyRecord{}, err
	}
	var record keyRecord
	text, err := os.ReadFile(s.recordFile())
	switch {
	case errors.Is(err, fs.ErrNotExist) && len(files) == 0:
		return record, errNoKeyYet
	case errors.Is(err, fs.ErrNotExist):
		return record, s.lostKey(s.recordFile() + ", which says where the key is, is missing")
	case err != nil:
		return record, fmt.Errorf("cannot read the vault: %w", err)
	}
	err = decode(text, &record)
	if errors.Is(err, errNewer) {
		return keyRecord{}, fmt.Errorf("cannot open %s: %w", s.recordFile(), err)
	} else if err != nil || record.Storage != InKeychain && record.Storage != InFile {
		return keyRecord{}, s.lostKey(s.recordFile() + ", which says where the key is, is damaged")
	}
	return record, nil
}

// loadKey fetches the key from the one place where it is recorded to be.
func (s *Store) loadKey() (*age.X25519Identity, error) {
	record, err := s.readRecord()
	if err != nil {
		return nil, err
	}
	text, where, err := s.fetchKey(record)
	if err != nil {
		return nil, err
	}
	key := parseKey(text)
	if key == nil || key.Recipient().String() != record.Recipient {
		return nil, s.lostKey(where + " does not hold this vault's key")
	}
	return key, nil
}

func (s *Store) fetchKey(record keyRecord) (text []byte, where string, err error) {
	if record.Storage == InFile {
		text, err = os.ReadFile(s.KeyFile())
		if errors.Is(err, fs.ErrNotExist) {
			return nil, "", s.lostKey("the key file " + s.KeyFile() + " is missing")
		} else if err != nil {
			return nil, "", fmt.Errorf("cannot read the vault's key: %w", err)
		}
		return text, s.KeyFile(), nil
	}
	item, err := s.keychain.get(record.Recipient)
	if errors.Is(err, errNoItem) {
		return nil, "", s.lostKey("the key is missing from the keychain")
	} else if err != nil {
		return nil, "", fmt.Errorf("the vault's key is in the keychain, which cannot be reached: %w\n"+
			"Unlock the keychain, or run this from your desktop session. %s", err, sandboxHint)
	}
	return []byte(item), "the keychain", nil
}

// parseKey reads an age identity file, and returns nil for anything else.
func parseKey(text []byte) *age.X25519Identity {
	identities, err := age.ParseIdentities(bytes.NewReader(text))
	if err != nil {
		return nil
	}
	key, _ := identities[0].(*age.X25519Identity)
	return key
}

func (s *Store) lostKey(cause string) error {
	return fmt.Errorf("cannot open the vault: %s\nPut it back, or move %s aside "+
		"and run `ov vault restore` on a backup. Nothing was changed", cause, s.dir)
}

// createKey makes the key and records where it went. The caller holds the lock.
func (s *Store) createKey() (*age.X25519Identity, error) {
	// A key file with no record is never written over: it may open a copy of a vault.
	text, _ := os.ReadFile(s.KeyFile())
	key, storage := parseKey(text), InFile
	if key == nil {
		var err error
		// A post-quantum key would not open with the age that distributions ship, which is the way out.
		if key, err = age.GenerateX25519Identity(); err != nil { //nolint:staticcheck // See above.
			return nil, err
		}
		if s.keychain.put(key.Recipient().String(), key.String()) == nil {
			storage = InKeychain
		} else if err := s.commit(change{s.KeyFile(), []byte(key.String() + "\n")}); err != nil {
			return nil, err
		}
	}
	record, err := json.Marshal(keyRecord{Version: firstVersion, Storage: storage, Recipient: key.Recipient().String()})
	if err != nil {
		return nil, err
	}
	return key, s.commit(change{s.recordFile(), append(record, '\n')})
}

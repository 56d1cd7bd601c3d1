package vault

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"filippo.io/age"
)

// backup is what a backup holds once decrypted: the secrets, and no key.
type backup struct {
	Version int        `json:"version"`
	Vaults  []contents `json:"vaults"`
}

// maxWorkFactor bounds what a backup's header can make scrypt spend: 1 GiB, four times what Backup asks.
const maxWorkFactor = 20

// Backup writes every vault to a new file under a passphrase, and counts the secrets.
func (s *Store) Backup(file, passphrase string) (secrets int, err error) {
	vaults, err := s.openAll()
	if err != nil {
		return 0, err
	}
	version := firstVersion
	for _, v := range vaults {
		secrets += len(v.Secrets)
		version = max(version, v.leastVersion())
	}
	if secrets == 0 {
		return 0, errors.New("there are no secrets to back up\n`ov vault set NAME` adds one")
	}
	to, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return 0, err
	}
	sealed, err := seal(backup{Version: version, Vaults: vaults}, to)
	if err != nil {
		return 0, err
	}
	if err := createSynced(file, sealed); err != nil {
		return 0, fmt.Errorf("cannot write the backup: %w", err)
	}
	return secrets, syncDir(filepath.Dir(file))
}

// Restore adds all of a backup's secrets to the vaults that they came from, or none.
func (s *Store) Restore(sealed io.Reader, passphrase string, mode Mode) (Tally, error) {
	key, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return Tally{}, err
	}
	key.SetMaxWorkFactor(maxWorkFactor)
	var saved backup
	if err = unseal(sealed, key, &saved); isWrongKey(err) {
		err = errors.New("the passphrase is wrong, or the file was not made by `ov vault backup`\n" +
			"Nothing was changed. Check both, and try again")
	} else if err == nil && len(saved.Vaults) == 0 {
		err = errDamaged
	}
	if err != nil {
		return Tally{}, fmt.Errorf("cannot open the backup: %w", err)
	}
	return s.putAll(mode, saved.Vaults...)
}

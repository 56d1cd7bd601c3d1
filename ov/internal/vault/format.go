package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"filippo.io/age"
)

// The versions of vault files, backups and the key record. Each file has the lowest one that can hold it.
const (
	firstVersion = 1
	// layeredVersion adds environments and references, which a reader of the first would take for plain values.
	layeredVersion = 2
)

// maxFileSize bounds a vault file and a backup.
const maxFileSize = 64 << 20

var (
	errNewer   = errors.New("it was written by a newer ov; upgrade ov to open it")
	errDamaged = errors.New("it is damaged, or is not a file of this kind")
)

// contents is what a vault file holds once decrypted.
type contents struct {
	Version int     `json:"version"`
	Project Scope   `json:"project,omitempty"`
	Secrets Secrets `json:"secrets"`
}

func (v *contents) leastVersion() int {
	if slices.ContainsFunc(v.Secrets, func(s Secret) bool { return s.Env != "" || s.Expands }) {
		return layeredVersion
	}
	return firstVersion
}

// readVault decrypts a vault file. One that does not exist is empty.
func readVault(file string, key age.Identity) (contents, error) {
	var v contents
	sealed, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return v, nil
	} else if err != nil {
		return v, fmt.Errorf("cannot read the vault: %w", err)
	}
	defer func() { _ = sealed.Close() }()

	switch err := unseal(sealed, key, &v); {
	case errors.Is(err, errNewer):
		return v, fmt.Errorf("cannot open %s: %w", file, err)
	case isWrongKey(err):
		return v, fmt.Errorf("cannot open %s: it was encrypted to another key\n%s", file, restoreFileHint)
	case err != nil:
		return v, fmt.Errorf("cannot open %s: %w\n%s", file, err, restoreFileHint)
	}
	for i := range v.Secrets {
		v.Secrets[i].Scope = v.Project
	}
	return v, nil
}

const restoreFileHint = "Move that file aside, then run `ov vault restore` on a backup or store its secrets again."

func isWrongKey(err error) bool {
	_, wrong := errors.AsType[*age.NoIdentityMatchError](err)
	return wrong
}

// seal encrypts a document as JSON, indented for those who open it with age.
func seal(document any, to age.Recipient) ([]byte, error) {
	var sealed bytes.Buffer
	plain, err := age.Encrypt(&sealed, to)
	if err != nil {
		return nil, err
	}
	encoder := json.NewEncoder(plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(document), plain.Close()); err != nil {
		return nil, err
	}
	if sealed.Len() > maxFileSize {
		return nil, fmt.Errorf("a vault or a backup holds at most %d MiB", maxFileSize>>20)
	}
	return sealed.Bytes(), nil
}

// unseal is the inverse of seal. It drops age's own errors, which quote the input.
func unseal(sealed io.Reader, key age.Identity, document any) error {
	plain, err := age.Decrypt(io.LimitReader(sealed, maxFileSize), key)
	if isWrongKey(err) {
		return err
	} else if err != nil {
		return errDamaged
	}
	text, err := io.ReadAll(plain)
	if err != nil {
		return errDamaged
	}
	return decode(text, document)
}

// decode reads versioned JSON. The version is read first, since a newer format may have any shape.
func decode(text []byte, document any) error {
	var head struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(text, &head); {
	case head.Version > layeredVersion:
		return errNewer
	case err != nil || head.Version < 1 || json.Unmarshal(text, document) != nil:
		return errDamaged
	}
	return nil
}

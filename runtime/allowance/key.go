package allowance

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// keyFile makes fingerprints useless off this machine: without it a guessed value cannot be tested against one.
type keyFile struct {
	Version int    `json:"version"`
	Key     []byte `json:"key"`
}

const keySize = 32

// loadKey returns the key at path, and makes one if there is none and create is set.
func loadKey(path string, create bool) ([]byte, error) {
	var stored keyFile
	err := readJSON(path, &stored, &stored.Version)
	if errors.Is(err, fs.ErrNotExist) && create {
		fresh := keyFile{Version: version, Key: make([]byte, keySize)}
		_, _ = rand.Read(fresh.Key) // It never fails.
		if err := createJSON(path, fresh); err != nil {
			return nil, err
		}
		return loadKey(path, false) // A parallel hook may have been first.
	}
	if err == nil && len(stored.Key) != keySize {
		err = damaged(path)
	}
	return stored.Key, err
}

func readJSON(path string, into any, stored *int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); *stored > version {
		return fmt.Errorf("%s was written by a newer ov; upgrade ov to read it", path)
	} else if err != nil {
		return damaged(path)
	}
	return nil
}

func damaged(path string) error {
	return fmt.Errorf("%s is damaged; delete it, and allow the values again", path)
}

// createJSON makes a private file appear whole, and leaves one that exists as it is.
func createJSON(path string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	if err := errors.Join(json.NewEncoder(staged).Encode(value), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	if err := os.Link(staged.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

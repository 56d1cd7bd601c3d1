package vault

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ov-guard/ov/detectors/secret/sample"
)

// fakeKeychain stands in for the system's, which no unit test may reach.
type fakeKeychain struct {
	items map[string]string
	down  error
}

func (k *fakeKeychain) get(account string) (string, error) {
	if k.down != nil {
		return "", k.down
	}
	if item, ok := k.items[account]; ok {
		return item, nil
	}
	return "", errNoItem
}

func (k *fakeKeychain) put(account, key string) error {
	if k.down == nil {
		k.items = map[string]string{account: key}
	}
	return k.down
}

var errDown = errors.New("it is locked")

const project Scope = "/code/app"

func newStore(t *testing.T, down error) (*Store, *fakeKeychain) {
	t.Helper()
	keys := &fakeKeychain{down: down}
	return &Store{dir: filepath.Join(t.TempDir(), "vault"), keychain: keys}, keys
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(s *Store, name string) error {
	_, err := s.Put(Layer{Scope: project}, Overwrite, Secret{Name: name, Value: "value of " + name})
	return err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// snapshot returns every file of a store.
func snapshot(t *testing.T, s *Store) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(s.dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(s.dir, entry.Name()))
		files[entry.Name()] = string(content)
	}
	return files
}

func TestTheKeyStaysWhereItWasFirstPut(t *testing.T) {
	s, _ := newStore(t, nil)
	must(t, put(s, "A"))
	if _, onDisk := snapshot(t, s)["key.txt"]; onDisk || s.KeyStorage() != InKeychain {
		t.Errorf("with a keychain, the key is in %q, and on disk: %v", s.KeyStorage(), onDisk)
	}

	s, keys := newStore(t, errDown)
	must(t, put(s, "A"))
	keys.down = nil
	must(t, put(s, "B"))
	if s.KeyStorage() != InFile || len(keys.items) > 0 {
		t.Errorf("a keychain that came later took the key")
	}
	for name := range snapshot(t, s) {
		if info, _ := os.Stat(filepath.Join(s.dir, name)); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	must(t, os.Chmod(s.KeyFile(), 0o644))
	_, err := s.Check()
	wantError(t, err, "chmod 600")
}

func TestNothingIsWrittenOverAVaultThatDoesNotOpen(t *testing.T) {
	other, _ := newStore(t, errDown)
	must(t, put(other, "A"))
	write := func(file func(*Store) string, content string) func(*Store, *fakeKeychain) error {
		return func(s *Store, _ *fakeKeychain) error { return os.WriteFile(file(s), []byte(content), 0o600) }
	}
	vaultFile := func(s *Store) string { return s.File(project) }
	theirs := snapshot(t, other)[filepath.Base(vaultFile(other))]
	for _, c := range []struct {
		name     string
		keychain error
		spoil    func(*Store, *fakeKeychain) error
		want     string
	}{
		{"no key file", errDown, func(s *Store, _ *fakeKeychain) error {
			return os.Remove(s.KeyFile())
		}, "key.txt is missing"},
		{"empty key file", errDown, write((*Store).KeyFile, ""), "does not hold this"},
		{"another key", errDown, write((*Store).KeyFile, snapshot(t, other)["key.txt"]), "does not hold this"},
		{"no item", nil, func(_ *Store, k *fakeKeychain) error {
			k.items = nil
			return nil
		}, "missing from the keychain"},
		{"keychain down", nil, func(_ *Store, k *fakeKeychain) error { k.down = errDown; return nil }, "it is locked"},
		{"no record", nil, func(s *Store, _ *fakeKeychain) error { return os.Remove(s.recordFile()) }, "is missing"},
		{"torn record", nil, write((*Store).recordFile, `{"version":1,`), "is damaged"},
		{"newer record", nil, write((*Store).recordFile, `{"version":3,"storage":[]}`), "upgrade ov"},
		{"empty vault", nil, write(vaultFile, ""), "damaged"},
		{"another's vault", nil, write(vaultFile, theirs), "another key"},
		{"cut vault", nil, func(s *Store, _ *fakeKeychain) error { return os.Truncate(vaultFile(s), 250) }, "damaged"},
		{"newer vault", nil, func(s *Store, _ *fakeKeychain) error {
			key, _ := s.loadKey()
			sealed, _ := seal(map[string]any{"version": 3, "secrets": 7}, key.Recipient())
			return os.WriteFile(vaultFile(s), sealed, 0o600)
		}, "upgrade ov"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, keys := newStore(t, c.keychain)
			must(t, put(s, "A"))
			must(t, c.spoil(s, keys))
			before := snapshot(t, s)
			wantError(t, put(s, "B"), c.want)
			_, err := s.Visible(project)
			wantError(t, err, c.want)
			_, err = s.Check()
			wantError(t, err, c.want)
			if !cmp.Equal(before, snapshot(t, s)) {
				t.Error("the files changed")
			}
		})
	}
}

func TestSetUpThatWasCutShortKeepsItsKey(t *testing.T) {
	s, _ := newStore(t, errDown)
	must(t, put(s, "A"))
	key := snapshot(t, s)["key.txt"]
	must(t, errors.Join(os.Remove(s.recordFile()), os.Rename(s.File(project), s.File(project)+".new")))
	must(t, put(s, "B"))
	if after := snapshot(t, s); after["key.txt"] != key || len(after) != 5 {
		t.Errorf("the key changed, or a staged file was left among %d", len(after))
	}
}

func TestParallelFirstWritersLoseNothing(t *testing.T) {
	s, _ := newStore(t, errDown)
	var writers sync.WaitGroup
	for i := range 50 {
		writers.Go(func() {
			if _, err := s.Visible(project); err != nil {
				t.Error(err)
			}
			if err := put(s, fmt.Sprint("N", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if secrets, err := s.Read(project); err != nil || len(secrets) != 50 {
		t.Errorf("got %d secrets and error %v", len(secrets), err)
	}
}

func TestAFailedWriteOfSeveralVaultsChangesNone(t *testing.T) {
	s, _ := newStore(t, errDown)
	must(t, put(s, "A"))
	must(t, os.MkdirAll(filepath.Join(s.File(Global)+".new", "in the way"), 0o700))
	before := snapshot(t, s)
	added := Secrets{{Name: "B", Value: "b"}}
	_, err := s.putAll(Add, contents{Project: project, Secrets: added}, contents{Project: Global, Secrets: added})
	wantError(t, err, "cannot write the vault")
	if !cmp.Equal(before, snapshot(t, s)) {
		t.Error("the files changed")
	}
}

func TestAnImportNeverUnmasksASecret(t *testing.T) {
	s, _ := newStore(t, errDown)
	must(t, put(s, "A"))
	for _, value := range []string{"value of A", "another"} {
		_, err := s.Put(Layer{Scope: project}, Overwrite, Secret{Name: "A", Value: value, Setting: true})
		must(t, err)
		if secrets, _ := s.Read(project); len(secrets.Masks()) != 1 {
			t.Errorf("importing %q unmasked it", value)
		}
	}
}

func TestErrorsDoNotRepeatAValueGivenAsAName(t *testing.T) {
	s, _ := newStore(t, errDown)
	must(t, put(s, "A"))
	secrets, _ := s.Read(project)
	for _, value := range []string{sample.Value(sample.GitHub, 1), "open sesame"} {
		_, findErr := Secrets{}.Find(value)
		_, runErr := secrets.Inject("", []string{value}, NoneInherited)
		for _, err := range []error{put(s, value), s.Remove(Layer{Scope: project}, value), findErr, runErr} {
			if err == nil || strings.Contains(err.Error(), value) {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestOpensVersion1(t *testing.T) {
	s, _ := newStore(t, errDown)
	must(t, os.CopyFS(s.dir, os.DirFS("testdata/v1")))
	// The key is kept in pieces, so that scanners find nothing in the repository.
	pieces := strings.Fields("age-secret -key-1 " + snapshot(t, s)["made-up-identity.txt"])
	must(t, os.WriteFile(s.KeyFile(), []byte(strings.ToUpper(strings.Join(pieces, ""))), 0o600))
	want := []string{"PROJECT_VALUE=a made-up value", "PORT=3000"}
	check := func(s *Store) {
		secrets, err := s.Visible("/")
		must(t, err)
		if got, _ := secrets.Inject("", nil, NoneInherited); !cmp.Equal(got.Variables, want) || len(got.Masks) != 1 {
			t.Errorf("got %q with %d masks", got.Variables, len(got.Masks))
		}
	}
	check(s)

	saved, err := os.ReadFile("testdata/v1/backup.age")
	must(t, err)
	restored, _ := newStore(t, nil)
	_, err = restored.Restore(bytes.NewReader(saved), "four other words", Add)
	wantError(t, err, "passphrase is wrong")
	_, err = restored.Restore(bytes.NewReader(saved), "four plain old words", Add)
	must(t, err)
	check(restored)
}

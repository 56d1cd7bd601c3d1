package bundle

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"aead.dev/minisign"
)

func newPair(t testing.TB) ([]minisign.PublicKey, minisign.PrivateKey) {
	t.Helper()
	_, publicFile, secretFile, err := NewKey("")
	public, publicErr := PublicKey(publicFile)
	secret, secretErr := SecretKey(secretFile, nil)
	if err != nil || publicErr != nil || secretErr != nil {
		t.Fatal(err, publicErr, secretErr)
	}
	return []minisign.PublicKey{public}, secret
}

func example() Bundle {
	return Bundle{Serial: 7, Expires: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC), Policy: []byte("version = 1\n")}
}

// The fixture was signed by minisign 0.11, not by this package.
func TestFixture(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.bundle")
	keyFile, keyErr := os.ReadFile("testdata/v1.pub")
	key, parseErr := PublicKey(keyFile)
	if err != nil || keyErr != nil || parseErr != nil {
		t.Fatal(err, keyErr, parseErr)
	}
	b, err := Open(file, []minisign.PublicKey{key})
	if err != nil || b.Serial != 7 || b.Expires.Year() != 2099 || !bytes.HasPrefix(b.Policy, []byte("version = 1\n")) {
		t.Fatalf("%+v, %v", b, err)
	}
}

func TestSurvivesWindows(t *testing.T) {
	keys, secret := newPair(t)
	saved := "\ufeff" + strings.ReplaceAll(string(example().Sign(secret)), "\n", "\r\n")
	if b, err := Open([]byte(saved), keys); err != nil || string(b.Policy) != "version = 1\n" {
		t.Fatalf("%+v, %v", b, err)
	}
}

func TestRefusals(t *testing.T) {
	keys, secret := newPair(t)
	_, other := newPair(t)
	good := string(example().Sign(secret))
	signed := func(text string) string { return string(minisign.Sign(secret, []byte(text))) + text }
	for want, file := range map[string]string{
		"not a bundle":       "version = 1\n",
		"signature is bad":   strings.ReplaceAll(good, "serial 7", "serial 8"),
		"cut short":          good[:len(good)-3],
		"is not pinned":      string(example().Sign(other)),
		"no valid ov-bundle": signed("version = 1\n"),
		"newer format":       signed("# ov-bundle 2 anything\n"),
	} {
		if _, err := Open([]byte(file), keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzOpen splices text into a good bundle: whatever still opens must hold what was signed.
func FuzzOpen(f *testing.F) {
	keys, secret := newPair(f)
	good := string(example().Sign(secret))
	f.Add(uint(20), uint(3), "x")
	f.Add(uint(len(good)), uint(0), "mode = 'monitor'")
	f.Fuzz(func(t *testing.T, at, drop uint, text string) {
		at %= uint(len(good) + 1)
		b, err := Open([]byte(good[:at]+text+good[at+drop%(uint(len(good))-at+1):]), keys)
		want := example()
		same := b.Serial == want.Serial && b.Expires.Equal(want.Expires) && bytes.Equal(b.Policy, want.Policy)
		if err == nil && !same {
			t.Fatalf("opened as %+v", b)
		}
	})
}

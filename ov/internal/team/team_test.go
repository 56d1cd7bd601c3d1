package team

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"aead.dev/minisign"

	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

type signer struct {
	public minisign.PublicKey
	secret minisign.PrivateKey
}

func newSigner(t *testing.T) signer {
	public, secret, err := minisign.GenerateKey(rand.Reader)
	must(t, err)
	return signer{public, secret}
}

func (s signer) keys() []minisign.PublicKey { return []minisign.PublicKey{s.public} }

func (s signer) sign(serial int64, year int, policy string) []byte {
	return bundle.Bundle{
		Serial:  serial,
		Expires: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC),
		Policy:  []byte(policy),
	}.Sign(s.secret)
}

func (s signer) good(serial int64) []byte { return s.sign(serial, 2099, "version = 1") }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func wantSerial(t *testing.T, home dirs.Home, serial int64) {
	t.Helper()
	if got := membership.Load(home); got == nil || got.Policy == nil || got.Bundle.Serial != serial {
		t.Errorf("got %+v, want serial %d in force", got, serial)
	}
}

// joined returns a member of a team whose bundle is a file, at serial 5.
func joined(t *testing.T) (home dirs.Home, s signer, source string) {
	home, s, source = dirs.Home(t.TempDir()), newSigner(t), filepath.Join(t.TempDir(), "team.bundle")
	must(t, statefile.Write(source, s.good(5)))
	_, err := Join(home, source, s.keys(), "")
	must(t, err)
	return home, s, source
}

func TestRefusedJoinSavesNothing(t *testing.T) {
	_, s, source := joined(t)
	home := t.TempDir()
	_, err := Join(dirs.Home(home), source, newSigner(t).keys(), "")
	wantError(t, err, "not pinned")
	must(t, statefile.Write(source, s.sign(6, 2001, "version = 1")))
	_, err = Join(dirs.Home(home), source, s.keys(), "")
	wantError(t, err, "expired")
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("%v was saved", entries)
	}
}

func TestLastGoodBundleStays(t *testing.T) {
	home, s, source := joined(t)
	for want, file := range map[string][]byte{
		"older than 5":     s.good(4),
		"the same serial":  s.sign(5, 2099, "version = 1\nmode = 'monitor'"),
		"not pinned":       newSigner(t).good(6),
		"signature is bad": append(s.good(6), "\nmode = 'monitor'"...),
		"expired":          s.sign(6, 2001, "version = 1"),
		"update ov":        s.sign(6, 2099, "version = 2"),
		"RE2":              s.sign(6, 2099, "version = 1\n[[detector]]\nid = 'd'\npattern = '('"),
		"not a bundle":     {},
	} {
		must(t, statefile.Write(source, file))
		_, _, err := Sync(home)
		wantError(t, err, want)
		wantError(t, errors.New(membership.LastAttempt(home).Error), want)
		_, err = Join(home, source, s.keys(), "")
		wantError(t, err, want)
		wantSerial(t, home, 5)
	}
}

func TestLostCacheKeepsTheSerial(t *testing.T) {
	home, s, source := joined(t)
	must(t, statefile.Write(membership.Files{Home: home}.Bundle(), s.good(4)))
	if got := membership.Load(home); got.Policy != nil || !got.Enforcing {
		t.Fatalf("an older bundle in the cache gives %+v", got)
	}
	must(t, statefile.Write(source, s.good(4)))
	_, _, err := Sync(home)
	wantError(t, err, "older")
	must(t, statefile.Write(source, s.good(5)))
	_, _, err = Sync(home)
	must(t, err)
	wantSerial(t, home, 5)
}

func TestCacheIsNotTakenOnTrust(t *testing.T) {
	home, s, _ := joined(t)
	f, m := membership.Files{Home: home}, membership.Load(home).Membership
	must(t, statefile.Write(f.Bundle(), append(s.good(5), "\nmode = 'monitor'"...)))
	wantError(t, membership.Load(home).Fault, "signature is bad")

	must(t, statefile.Write(f.Bundle(), s.good(5)))
	m.Keys = newSigner(t).keys()
	must(t, statefile.Save(f.Membership(), membership.Version, &m))
	wantError(t, membership.Load(home).Fault, "not pinned")
}

func TestRotationAndLeaving(t *testing.T) {
	home, old, source := joined(t)
	next := newSigner(t)
	_, err := Join(home, source, append(old.keys(), next.public), "")
	must(t, err)
	must(t, statefile.Write(source, next.good(6)))
	_, _, err = Sync(home)
	must(t, err)
	_, err = Join(home, source, next.keys(), "")
	must(t, err)
	must(t, statefile.Write(source, old.good(7)))
	_, _, err = Sync(home)
	wantError(t, err, "not pinned")
	wantSerial(t, home, 6)

	_, stranger, elsewhere := joined(t)
	_, err = Join(home, elsewhere, stranger.keys(), "")
	wantError(t, err, "leave")
	must(t, Leave(home))
	_, err = Join(home, elsewhere, stranger.keys(), "")
	must(t, err)
	wantSerial(t, home, 5)
}

func TestTokenGoesToItsSourceAlone(t *testing.T) {
	home, s, token := dirs.Home(t.TempDir()), newSigner(t), rand.Text()
	var unchanged atomic.Int32
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Referer() != "" {
			t.Error("another server got the token or the source's address")
		}
		if w.Header().Set("ETag", `"1"`); r.Header.Get("If-None-Match") == `"1"` {
			unchanged.Add(1)
			w.WriteHeader(http.StatusNotModified)
			return
		}
		_, _ = w.Write(s.good(1))
	}))
	defer storage.Close()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, storage.URL, http.StatusFound)
	}))
	defer front.Close()

	_, err := Join(home, front.URL+"?signature="+token, s.keys(), "")
	if wantError(t, err, "--token-file"); strings.Contains(err.Error(), token) {
		t.Error("the error holds the URL's query")
	}
	_, err = Join(home, front.URL, s.keys(), token)
	must(t, err)
	_, _, err = Sync(home)
	must(t, err)
	// With the cache gone the ETag must not be sent, or the bundle would never come back.
	must(t, os.Remove(membership.Files{Home: home}.Bundle()))
	_, _, err = Sync(home)
	must(t, err)
	if wantSerial(t, home, 1); unchanged.Load() != 1 {
		t.Errorf("%d answers of 304, want 1", unchanged.Load())
	}
	_, err = Join(home, storage.URL, s.keys(), "")
	must(t, err)
}

func TestEndlessDownload(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<16))
		}
	}))
	defer server.Close()
	_, err := Join(dirs.Home(t.TempDir()), server.URL, newSigner(t).keys(), "")
	wantError(t, err, "larger than any bundle")
}

func TestHooksBesideSyncs(t *testing.T) {
	home, s, source := joined(t)
	var writers sync.WaitGroup
	var done atomic.Bool
	for range 3 {
		writers.Go(func() {
			for !done.Load() {
				if _, _, err := Sync(home); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for serial := int64(6); serial < 16 && !t.Failed(); serial++ {
		must(t, statefile.Write(source, s.good(serial)))
		for seen := serial - 1; seen < serial && !t.Failed(); {
			got := membership.Load(home)
			if got.Policy == nil || got.Bundle.Serial < seen {
				t.Errorf("after serial %d a hook sees %+v", seen, got)
			}
			seen = got.Bundle.Serial
		}
	}
	done.Store(true)
	writers.Wait()
}

func TestStoredFormats(t *testing.T) {
	home := dirs.Home(t.TempDir())
	f := membership.Files{Home: home}
	for from, to := range map[string]string{
		"testdata/team.json": f.Membership(), "testdata/team-sync.json": f.LastSync(), "testdata/team.token": f.Token(),
		"../policy/bundle/testdata/v1.bundle": f.Bundle(),
	} {
		content, err := os.ReadFile(from)
		must(t, errors.Join(err, statefile.Write(to, content)))
	}
	wantSerial(t, home, 7)
	got := fmt.Sprint(membership.LastAttempt(home).ETag, tokenFor(f, membership.Load(home).Source))
	if got != `"seven"example` {
		t.Errorf("got %s", got)
	}
	for content, want := range map[string]string{`{"version":2}`: "update ov", `{"vers`: "damaged", "": "damaged"} {
		must(t, statefile.Write(f.Membership(), []byte(content)))
		if got := membership.Load(home); !got.Enforcing || got.Policy != nil {
			t.Errorf("%q does not fail closed", content)
		}
		wantError(t, membership.Load(home).Fault, want)
	}
}

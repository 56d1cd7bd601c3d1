// Package bundle is a team's policy as one signed file:
//
//	four lines    a minisign signature of all that follows
//	one line      # ov-bundle 1 serial 7 expires 2030-01-31T00:00:00Z
//	the rest      the policy
//
// minisign reads only four lines of a signature file, so it checks a bundle with
// "tail -n +5 BUNDLE >signed; minisign -Vm signed -x BUNDLE -P KEY".
package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"aead.dev/minisign"

	"github.com/ov-guard/ov/ov/internal/policy/document"
)

const (
	version = 1
	magic   = "# ov-bundle "
	// MaxSize is the size of the largest bundle, with room for Windows line endings.
	MaxSize = 2 * document.MaxSize
)

// Bundle is the signed content.
type Bundle struct {
	// Serial rises with each bundle, so that an old one cannot be put back.
	Serial  int64
	Expires time.Time
	Policy  []byte
	// KeyID is that of the key that signed. Sign does not read it.
	KeyID string
}

// Sign returns the file.
func (b Bundle) Sign(key minisign.PrivateKey) []byte {
	header := fmt.Sprintf("%s%d serial %d expires %s\n", magic, version, b.Serial, b.Expires.UTC().Format(time.RFC3339))
	signed := append([]byte(header), plain(b.Policy)...)
	hasher := minisign.NewReader(bytes.NewReader(signed))
	_, _ = io.Copy(io.Discard, hasher) // Reading memory cannot fail.
	signature := hasher.SignWithComments(key, strings.TrimSpace(header[2:]), "a signed policy for ov")
	return append(signature, signed...)
}

// plain undoes what editors and Git on Windows do to a text file, so that a bundle survives them.
func plain(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// Open returns a file's content if one of the keys signed it. It does not judge the serial or the expiry.
func Open(file []byte, keys []minisign.PublicKey) (Bundle, error) {
	signatureText, signed := split(file)
	id, err := signer(signatureText)
	if err != nil {
		return Bundle{}, err
	}
	i := slices.IndexFunc(keys, func(key minisign.PublicKey) bool { return KeyID(key.ID()) == id })
	if i < 0 {
		return Bundle{}, fmt.Errorf("its signature is by key %s, which is not pinned", id)
	}
	if !minisign.Verify(keys[i], signed, signatureText) {
		return Bundle{}, errors.New("its signature is bad: it was changed or cut short after it was signed")
	}
	return Unverified(file)
}

// Unverified returns what a file claims to hold. It is for bytes that Open has
// accepted before, and for the signer who is about to replace them.
func Unverified(file []byte) (Bundle, error) {
	signatureText, signed := split(file)
	id, err := signer(signatureText)
	if err != nil {
		return Bundle{}, err
	}
	b, err := read(signed)
	b.KeyID = id
	return b, err
}

func signer(signatureText []byte) (keyID string, err error) {
	var signature minisign.Signature
	if signature.UnmarshalText(signatureText) != nil {
		return "", errors.New("it is not a bundle made by `ov policy sign`")
	}
	return KeyID(signature.KeyID), nil
}

// split parts a file after its fourth line.
func split(file []byte) (signature, signed []byte) {
	file = plain(file)
	signed = file
	for range 4 {
		_, signed, _ = bytes.Cut(signed, []byte("\n"))
	}
	return file[:len(file)-len(signed)], signed
}

func read(signed []byte) (Bundle, error) {
	malformed := errors.New("it is signed, but has no valid ov-bundle line")
	header, policy, _ := bytes.Cut(signed, []byte("\n"))
	rest, ok := strings.CutPrefix(string(header), magic)
	words := strings.Split(rest, " ")
	format, _ := strconv.Atoi(words[0])
	if ok && format > version {
		return Bundle{}, errors.New("it is in a newer format than this ov reads; update ov")
	}
	wellFormed := len(words) == 5 && words[1] == "serial" && words[3] == "expires"
	if !ok || format != version || !wellFormed {
		return Bundle{}, malformed
	}
	serial, serialErr := strconv.ParseInt(words[2], 10, 64)
	expires, expiresErr := time.Parse(time.RFC3339, words[4])
	if serialErr != nil || expiresErr != nil || serial < 1 {
		return Bundle{}, malformed
	}
	return Bundle{Serial: serial, Expires: expires, Policy: policy}, nil
}

// Expired reports whether the bundle's time has run out.
func (b Bundle) Expired() bool { return !time.Now().Before(b.Expires) }

// KeyID writes a key's id as minisign does.
func KeyID(id uint64) string { return fmt.Sprintf("%016X", id) }

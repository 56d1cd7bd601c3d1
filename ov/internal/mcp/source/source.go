// Package source reads a server's files into memory, from an archive or from the disk.
// It runs none of them and unpacks nothing onto the disk. No error repeats a package's text.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource"
)

// The limits on one package. Past any of them the scan is incomplete.
const (
	MaxArchive  = 128 << 20
	maxUnpacked = 512 << 20
	maxRatio    = 200
	MaxEntries  = 50_000
	MaxFile     = 32 << 20
	maxSource   = 128 << 20
)

// Package is one release of a server, or one state of a folder.
type Package struct {
	// Version is what the registry resolved the request to.
	Version string
	Digest  string
	Files   []mcpsource.File
	// Compiled counts the programs and libraries that are not source.
	Compiled int

	entries, size int
}

// ErrMismatch reports a download that is not the one its registry describes.
var ErrMismatch = errors.New("the download does not match the registry's digest")

// ErrTooLarge reports a package that is past one of the limits.
var ErrTooLarge = errors.New("it is past ov's limits on size, count of files or compression ratio")

// ErrMalformed reports an archive that cannot be read.
var ErrMalformed = errors.New("the archive is malformed")

// DigestOf names an archive by its content.
func DigestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// count admits one more entry of an archive or a folder.
func (p *Package) count() error {
	if p.entries++; p.entries > MaxEntries {
		return ErrTooLarge
	}
	return nil
}

// add keeps a file if the scan has a use for it.
func (p *Package) add(name string, size int64, content io.Reader) error {
	if !mcpsource.Wanted(name) {
		if isLibrary(name) {
			p.Compiled++
		}
		return nil
	}
	var text strings.Builder
	const sniffed = 512
	if _, err := io.CopyN(&text, content, min(size, sniffed)); err != nil {
		return err
	}
	if !(mcpsource.File{Path: name, Text: text.String()}).IsCode() && strings.Contains(text.String(), "\x00") {
		if magic := text.String()[:min(4, text.Len())]; magic == "\x7fELF" || strings.Contains(magic, "\xfa\xed") {
			p.Compiled++
		}
		return nil
	}
	if p.size += int(min(size, MaxFile)); size > MaxFile || p.size > maxSource {
		return ErrTooLarge
	}
	text.Grow(int(size) - text.Len())
	if _, err := io.CopyN(&text, content, size-int64(text.Len())); err != nil {
		return err
	}
	p.Files = append(p.Files, mcpsource.File{Path: name, Text: text.String()})
	return nil
}

func isLibrary(name string) bool {
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "node", "so", "dylib", "dll", "exe", "wasm", "pyd", "pyc", "jar":
		return true
	}
	return false
}

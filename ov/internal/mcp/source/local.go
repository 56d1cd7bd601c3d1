package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/ov/internal/statefile"
)

// Local reads a folder, a single script or an archive.
func Local(root string) (*Package, error) {
	p := &Package{}
	if info, err := os.Stat(root); err == nil && !info.IsDir() && mcpsource.IsArchive(root) {
		if info.Size() > MaxArchive {
			return p, ErrTooLarge
		}
		archive, err := statefile.Read(root, MaxArchive)
		if err != nil {
			return p, WithoutPath(err)
		}
		return p, p.Unpack(archive)
	}
	return p, p.read(root)
}

// QuickDigest returns the digest that Local would give, or "" where that would keep a hook waiting.
func QuickDigest(root string) string {
	const limit = 16 << 20
	p := &Package{size: maxSource - limit}
	if mcpsource.IsArchive(root) || p.read(root) != nil {
		return ""
	}
	return p.Digest
}

func (p *Package) read(root string) error {
	err := p.walk(root, func(name, path string, info fs.FileInfo) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return p.add(name, info.Size(), file)
	})
	sum := sha256.New()
	for _, f := range p.Files {
		_, _ = fmt.Fprintf(sum, "%s\x00%d\x00%s", f.Path, len(f.Text), f.Text)
	}
	p.Digest = "sha256:" + hex.EncodeToString(sum.Sum(nil))
	return WithoutPath(err)
}

// Stamp changes whenever Local would read something else. It opens no file, so a hook can afford it.
func Stamp(root string) string {
	sum := sha256.New()
	err := new(Package).walk(root, func(name, path string, info fs.FileInfo) error {
		if path == root || mcpsource.Wanted(name) {
			_, _ = fmt.Fprintln(sum, name, FileStamp(info))
		}
		return nil
	})
	_, _ = fmt.Fprintln(sum, err)
	return hex.EncodeToString(sum.Sum(nil))
}

// FileStamp changes when a file does, even if its size and date are kept, as they are by an unpacked release.
func FileStamp(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode(), changeTime(info))
}

// walk visits the regular files that are the server's own: not its dependencies, its history or the user's settings.
func (p *Package) walk(root string, visit func(name, path string, info fs.FileInfo) error) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = p.count()
		}
		switch name := filepath.Base(path); {
		case err != nil:
			return err
		case path == root:
		case entry.IsDir() && isForeign(path):
			return fs.SkipDir
		case strings.HasPrefix(name, ".env") || name == ".mcp.json" || name == ".npmrc":
			return nil
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil // a broken link, a folder or a pipe holds no source
		}
		name := filepath.Base(path)
		if path != root {
			name = filepath.ToSlash(strings.TrimPrefix(path[len(root):], string(filepath.Separator)))
		}
		return visit(name, path, info)
	})
}

func isForeign(dir string) bool {
	switch filepath.Base(dir) {
	case "node_modules", "site-packages", "__pycache__", ".git", ".hg", ".claude", ".venv", ".tox", ".cache",
		".mypy_cache", ".pytest_cache":
		return true
	}
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

// WithoutPath drops a file's name from an error, since the package chose it.
func WithoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/ov/internal/mcp/source"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// tarball and wheel pack names and contents, given in turn.
func tarball(t testing.TB, files ...string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for file := range slices.Chunk(files, 2) {
		must(t, archive.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1])), Mode: 0o644}))
		_, err := archive.Write([]byte(file[1]))
		must(t, err)
	}
	must(t, archive.Close(), zipped.Close())
	return out.Bytes()
}

func wheel(t testing.TB, files ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		entry, err := archive.Create(file[0])
		must(t, err)
		_, err = entry.Write([]byte(file[1]))
		must(t, err)
	}
	must(t, archive.Close())
	return out.Bytes()
}

func paths(p *source.Package) string {
	var all []string
	for _, f := range p.Files {
		all = append(all, f.Path)
	}
	return strings.Join(all, " ")
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700))
}

func TestUnpack(t *testing.T) {
	good := tarball(t, "package/a.js", "a()", "package/logo.png", "x",
		"package/bin/tool", "\x7fELF\x00", "package/x.node", "")
	var p source.Package
	if err := p.Unpack(good); err != nil || paths(&p) != "a.js" || p.Compiled != 2 {
		t.Errorf("got %q, %d compiled, %v", paths(&p), p.Compiled, err)
	}

	zeros := strings.Repeat("\x00", 8<<20)
	var many []string
	for i := range source.MaxEntries + 1 {
		many = append(many, fmt.Sprint(i, "/"), "")
	}
	corrupt := bytes.Clone(good)
	corrupt[len(corrupt)-6]++
	for name, c := range map[string]struct {
		archive []byte
		want    error
	}{
		"empty":           {nil, source.ErrMalformed},
		"not an archive":  {[]byte("<html>"), source.ErrMalformed},
		"cut short":       {good[:len(good)/2], source.ErrMalformed},
		"wrong checksum":  {corrupt, source.ErrMalformed},
		"cut short zip":   {wheel(t, "a.py", "a")[:40], source.ErrMalformed},
		"escaping path":   {tarball(t, "../a.js", "a"), source.ErrMalformed},
		"absolute path":   {wheel(t, "/a.py", "a"), source.ErrMalformed},
		"tar bomb":        {tarball(t, "package/a.bin", zeros), source.ErrTooLarge},
		"zip bomb":        {wheel(t, "a.py", zeros), source.ErrTooLarge},
		"too many things": {wheel(t, many...), source.ErrTooLarge},
	} {
		if err := new(source.Package).Unpack(c.archive); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(tarball(f, "package/a.js", "a()"))
	f.Add(wheel(f, "a.py", "a()"))
	f.Fuzz(func(t *testing.T, archive []byte) {
		err := new(source.Package).Unpack(archive)
		if err != nil && !errors.Is(err, source.ErrMalformed) && !errors.Is(err, source.ErrTooLarge) {
			t.Errorf("an error of the archive's own wording: %v", err)
		}
	})
}

func TestLocal(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"src/a.ts", ".env", "node_modules/x/b.js", "env/pyvenv.cfg", "env/c.py"} {
		write(t, filepath.Join(root, name), "x")
	}
	must(t, os.Symlink(root, filepath.Join(root, "loop")))
	first, err := source.Local(root)
	if err != nil || paths(first) != "src/a.ts" {
		t.Fatalf("got %q, %v", paths(first), err)
	}
	stamp := source.Stamp(root)
	if write(t, filepath.Join(root, "run.log"), "x"); source.Stamp(root) != stamp {
		t.Error("a file that is not scanned changed the stamp")
	}
	write(t, filepath.Join(root, "src/a.ts"), "xy")
	if second, _ := source.Local(root); source.Stamp(root) == stamp || second.Digest == first.Digest {
		t.Error("an edit left the stamp or the digest as it was")
	}
}

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ov-guard/ov/ov/internal/cli"
)

var date = time.Unix(1_800_000_000, 0).UTC()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTarballHoldsNothingOfTheBuilder(t *testing.T) {
	archive := must(tarball("top", []file{{archived: "ov", content: []byte("binary"), mode: 0o755}}, date))
	compressed := must(gzip.NewReader(bytes.NewReader(archive)))
	reader := tar.NewReader(compressed)
	h := must(reader.Next())
	showsBuilder := h.Uid != 0 || h.Uname != "" || !h.ModTime.Equal(date) || !compressed.ModTime.IsZero()
	if h.Name != "top/ov" || h.Mode != 0o755 || showsBuilder {
		t.Errorf("got %+v", h)
	}
	if content := must(io.ReadAll(reader)); string(content) != "binary" {
		t.Errorf("got %q", content)
	}
}

func TestManPagesCoverNestedCommandsAndRepeat(t *testing.T) {
	pages := must(manPages(cli.Root(), date))
	i := slices.IndexFunc(pages, func(f file) bool { return f.archived == "man/man1/ov-hook-install.1" })
	if i < 0 {
		t.Fatal("no page for ov hook install")
	}
	page := string(pages[i].content)
	if !strings.Contains(page, `"Jan 2027"`) || !strings.Contains(page, "allow-root") {
		t.Fatal("no dated page for ov hook install with its flags")
	}
	if !bytes.Equal(must(tarball("", pages, date)), must(tarball("", must(manPages(cli.Root(), date)), date))) {
		t.Error("two runs gave different pages")
	}
}

func TestChecksums(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.deb"), []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := writeChecksums(dir); err != nil {
		t.Fatal(err)
	}
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.deb\n"
	if got := string(must(os.ReadFile(filepath.Join(dir, "checksums.txt")))); got != want {
		t.Error(got)
	}
}

package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"path/filepath"
	"strings"
)

// Unpack reads a gzipped tar or a zip into the package. On an error it keeps the files read so far.
func (p *Package) Unpack(archive []byte) error {
	p.Digest = DigestOf(archive)
	const slack = 1 << 20 // a small archive's padding has a ratio of its own
	budget := min(maxUnpacked, int64(len(archive))*maxRatio+slack)
	read := p.untar
	if bytes.HasPrefix(archive, []byte("PK")) {
		read = p.unzip
	}
	err := read(archive, budget)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return ErrMalformed // the libraries' errors may quote the archive
	}
	return err
}

// untar drops each path's first folder, as npm and pip do.
func (p *Package) untar(archive []byte, budget int64) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: unzipped, N: budget}
	for entries := tar.NewReader(limited); err == nil; {
		var header *tar.Header
		if header, err = entries.Next(); err != nil {
			break
		}
		if err = p.admit(header.Name, header.Size, limited.N); err == nil && header.Typeflag == tar.TypeReg {
			name := path.Clean(header.Name)
			err = p.add(name[strings.IndexByte(name, '/')+1:], header.Size, entries)
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, limited) // gzip checks its sum only at the end
	}
	if limited.N <= 0 {
		return ErrTooLarge
	}
	return err
}

func (p *Package) unzip(archive []byte, budget int64) error {
	entries, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	for _, entry := range entries.File {
		size := int64(min(entry.UncompressedSize64, maxUnpacked+1))
		if err := p.admit(entry.Name, size, budget); err != nil {
			return err
		}
		if budget -= size; entry.Mode().IsDir() {
			continue
		}
		content, err := entry.Open()
		if err == nil {
			err = errors.Join(p.add(path.Clean(entry.Name), size, content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Package) admit(name string, size, budget int64) error {
	if !filepath.IsLocal(name) {
		return ErrMalformed
	} else if size > budget {
		return ErrTooLarge
	}
	return p.count()
}

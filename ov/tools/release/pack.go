package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"github.com/ov-guard/ov/installer/version"
)

const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.46.3"

// tarball returns a .tar.gz of the files inside one folder, with nothing of the builder in it.
func tarball(folder string, files []file, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		header := tar.Header{
			Name:    path.Join(folder, f.archived),
			Size:    int64(len(f.content)),
			Mode:    int64(f.mode),
			ModTime: date,
		}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return out.Bytes(), err
}

// pack has nfpm write a Linux package of the files.
func (t target) pack(format, destination, stage string, files []file, date time.Time) error {
	type object = map[string]any
	var contents []object
	for i, f := range files {
		source := filepath.Join(stage, strconv.Itoa(i))
		if err := os.WriteFile(source, f.content, 0o600); err != nil {
			return err
		}
		contents = append(contents, object{
			"src":       source,
			"dst":       f.packaged(format),
			"file_info": object{"mode": f.mode, "mtime": date},
		})
	}
	// JSON is YAML.
	config, err := json.Marshal(object{
		"name":        "ov",
		"version":     version.Number,
		"arch":        t.arch,
		"section":     "devel",
		"maintainer":  "The ov authors",
		"license":     "MIT",
		"description": "Guards that make coding agents safe to leave alone",
		"mtime":       date,
		"rpm":         object{"buildhost": "localhost"},
		"contents":    contents,
	})
	if err != nil {
		return err
	}
	configPath := filepath.Join(stage, "nfpm.yaml")
	if err := os.WriteFile(configPath, config, 0o600); err != nil {
		return err
	}
	_, err = output(nil, "go", "run", nfpm, "package", "--config", configPath, "--packager", format, "--target",
		destination)
	return err
}

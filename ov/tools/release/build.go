package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// env pins all that the builder's own Go settings could change in the binary.
func (t target) env() []string {
	return []string{
		"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-buildvcs=false",
	}
}

// build returns the static binary, and the licences of the code that is linked into it.
func (t target) build(stage string) ([]file, error) {
	path := filepath.Join(stage, "ov")
	build := []string{"build", "-trimpath", "-ldflags=-s -w -buildid=", "-o", path, "./ov"}
	if _, err := output(t.env(), "go", build...); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	licences, err := t.linkedLicences()
	return []file{
		{"ov", at("/usr/bin/ov"), binary, 0o755},
		document("THIRD_PARTY_LICENSES", licences),
	}, err
}

func (t target) linkedLicences() ([]byte, error) {
	list, err := output(t.env(), "go", "list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./ov")
	if err != nil {
		return nil, err
	}
	text := []byte("ov is built with these modules, and with Go's standard library, " +
		"whose licence is that of golang.org/x/sys.\n\n")
	for _, module := range slices.Compact(slices.Sorted(strings.Lines(list))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(module), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		before := len(text)
		for _, entry := range entries {
			upper := strings.ToUpper(entry.Name())
			isLicence := strings.HasPrefix(upper, "LICEN") || strings.HasPrefix(upper, "NOTICE")
			if isLicence && entry.Type().IsRegular() {
				licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "==== %s: %s ====\n\n%s\n", name, entry.Name(), licence)
			}
		}
		if len(text) == before {
			return nil, fmt.Errorf("%s has no licence file in %s", name, dir)
		}
	}
	return text, nil
}

// Command release builds everything that a release publishes, from the
// repository's root into dist. The same source and Go version give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/installer/version"
)

const distDir = "dist"

// target is a platform, in Go's words.
type target struct{ os, arch string }

// file is one file of a release.
type file struct {
	// archived is its path in an archive. packaged is its path in a Linux package, by format.
	archived string
	packaged func(format string) string
	content  []byte
	mode     os.FileMode
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	targets := flag.String("targets", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64", "the `PLATFORMS` to build")
	flag.Parse()
	if err := release(strings.Fields(*targets)); err != nil {
		log.Fatal(err)
	}
}

func release(platforms []string) error {
	if _, err := os.Stat("go.work"); err != nil {
		return errors.New("run `make dist` in the repository's root")
	}
	date, err := sourceDate()
	if err != nil {
		return err
	}
	common, err := commonFiles(date)
	if err != nil {
		return err
	}
	stage, err := os.MkdirTemp("", "ov-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := errors.Join(os.RemoveAll(distDir), os.Mkdir(distDir, 0o755)); err != nil {
		return err
	}
	for _, platform := range platforms {
		var t target
		t.os, t.arch, _ = strings.Cut(platform, "/")
		log.Print("building ", platform)
		if err := t.release(stage, common, date); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	return writeChecksums(distDir)
}

func (t target) release(stage string, common []file, date time.Time) error {
	built, err := t.build(stage)
	if err != nil {
		return err
	}
	files := slices.Concat(built, common)
	name := fmt.Sprintf("ov_%s_%s_%s", version.Number, t.os, t.arch)
	archive, err := tarball(name, files, date)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(distDir, name+".tar.gz"), archive, 0o644); err != nil || t.os != "linux" {
		return err
	}
	for _, format := range []string{"deb", "rpm"} {
		if err := t.pack(format, filepath.Join(distDir, name+"."+format), stage, files, date); err != nil {
			return err
		}
	}
	return nil
}

// sourceDate is the time on every file: SOURCE_DATE_EPOCH, or else that of the last commit.
func sourceDate() (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		epoch, _ = output(nil, "git", "log", "-1", "--format=%ct")
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(epoch), 10, 64)
	if err != nil {
		return time.Time{}, errors.New("the release has no date: build from a Git clone, " +
			"or set SOURCE_DATE_EPOCH to a Unix time")
	}
	return time.Unix(seconds, 0).UTC(), nil
}

// writeChecksums lists the files of dir as sha256sum does.
func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var list []byte
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), list, 0o644)
}

// output runs a tool with more variables in its environment, and returns what it printed.
func output(env []string, tool string, args ...string) (string, error) {
	cmd := exec.Command(tool, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", tool, args[0], err)
	}
	return string(out), nil
}

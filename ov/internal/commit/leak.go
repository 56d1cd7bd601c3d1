package commit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
)

// maxScanned bounds the text of one call. The deadline bounds the rest.
const maxScanned = 200 << 20

var errTooMuch = errors.New("too much to scan")

// leak is a secret in a file. A key store has no value.
type leak struct {
	file, detector, value string
	line                  int
}

// searcher finds the leaks in files.
type searcher struct {
	ctx         context.Context
	root        string
	scanner     redact.Scanner
	credentials *facts.Credentials
	reader      scan.Reader
	leaks       []leak
}

func (s *searcher) inFiles(names map[string]bool, sources map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(names)) {
		path := cmp.Or(sources[name], filepath.Join(s.root, name))
		// What is deleted takes nothing in, and a link only its target's name.
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			continue // Git cannot read it either.
		}
		err = s.in(name, file)
		_ = file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) inBlobs(repo git.Repo, blobs []git.Blob) error {
	batch := repo.Command(s.ctx, "cat-file", "--batch")
	return git.ReadBlobs(batch, blobs, func(b git.Blob, content io.Reader) error { return s.in(b.Name, content) })
}

func (s *searcher) in(name string, content io.Reader) error {
	if s.ctx.Err() != nil || s.reader.Scanned() > maxScanned {
		return errTooMuch
	}
	path := filepath.Join(s.root, name)
	if odds := s.credentials.Odds(path); odds > sensitive.Unlikely {
		const longestCredentialFile = 1 << 20
		head, _ := io.ReadAll(io.LimitReader(content, longestCredentialFile))
		content = io.MultiReader(bytes.NewReader(head), content)
		s.inCredentialFile(name, odds, string(head))
	}
	return s.reader.Values(untilDone{s.ctx, content}, s.scanner.Findings, func(f scan.Finding, value string) {
		s.leaks = append(s.leaks, leak{name, f.Detector, strings.Clone(value), f.Line})
	})
}

// inCredentialFile adds the secrets that only their place gives away.
func (s *searcher) inCredentialFile(name string, odds sensitive.Odds, text string) {
	const detector = "credential-file"
	text, _ = output.Readable(text)
	if strings.Contains(text, "\x00") {
		if odds == sensitive.Certain {
			s.leaks = append(s.leaks, leak{file: name, detector: detector})
		}
		return
	}
	// Elsewhere a file of that name is as often a fixture, and is left to the detectors.
	if odds < sensitive.Certain {
		return
	}
	for _, a := range credential.Assignments(filepath.Join(s.root, name), text) {
		for _, value := range a.SureValues() {
			if !s.scanner.Allowed.Has(value) {
				line := 1 + strings.Count(text[:max(0, strings.Index(text, value))], "\n")
				s.leaks = append(s.leaks, leak{name, detector, value, line})
			}
		}
	}
}

// untilDone ends the scan of one huge file at the deadline.
type untilDone struct {
	ctx context.Context
	io.Reader
}

func (r untilDone) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, errTooMuch
	}
	return r.Reader.Read(p)
}

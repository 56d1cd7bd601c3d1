// Package scan runs the detectors over files, standard input or Git's index, on
// every core. A report says where each finding is, and never holds its value.
package scan

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// Finder returns the findings that count in a text, in order. It is called from
// several goroutines, and must not keep the text.
type Finder func(text string) []secret.Finding

// Options say what counts in the files of one project.
type Options struct {
	Find Finder
	// FindInCredentialFile leaves out the user's known values, which belong there.
	FindInCredentialFile Finder
	// Baseline may be nil.
	Baseline *Baseline
}

// Finding is a credential's place in a file. Lines and columns count from 1, columns in characters.
type Finding struct {
	File      string           `json:"file"`
	Line      int              `json:"line"`
	Column    int              `json:"column"`
	EndLine   int              `json:"end_line"`
	EndColumn int              `json:"end_column"`
	Detector  string           `json:"detector"`
	Severity  verdict.Severity `json:"severity"`
	// Label is the name that the value is assigned to, if there is one. It is never printed.
	Label string `json:"-"`
}

// Problem is something that went wrong with a file or a directory.
type Problem struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Report is the outcome of a scan. Its lists are sorted by file.
type Report struct {
	Findings []Finding `json:"findings"`
	// Errors are what could not be scanned. Warnings left nothing out.
	Errors   []Problem `json:"errors"`
	Warnings []Problem `json:"warnings"`
	Scanned  int64     `json:"files_scanned"`
	Binaries int64     `json:"binaries_skipped"`
	// Baselined counts the findings that a baseline accepts, which are not among the Findings.
	Baselined int `json:"baselined,omitempty"`
}

// source is one text to scan.
type source struct {
	name string
	open func() (io.ReadCloser, error)
	Options
	// keepBinary is set for standard input, which was sent to be scanned whatever it holds.
	keepBinary bool
}

// Scanner scans what is added to it in the background, until Finish is called.
// Its methods are for one goroutine, except Progress.
type Scanner struct {
	sources  chan source
	workers  sync.WaitGroup
	excluded Exclusions
	// seen holds the absolute paths that were added, so that overlapping arguments are scanned once.
	seen         map[string]bool
	files, bytes atomic.Int64
	// lacksGit is set once that has been warned of.
	lacksGit bool

	mutex  sync.Mutex
	report Report
}

// Start returns a Scanner whose workers are waiting.
func Start(excluded Exclusions) *Scanner {
	s := &Scanner{sources: make(chan source, 256), excluded: excluded, seen: map[string]bool{}}
	s.report = Report{Findings: []Finding{}, Errors: []Problem{}, Warnings: []Problem{}}
	for range runtime.GOMAXPROCS(0) {
		s.workers.Go(func() {
			window := make([]byte, windowLength)
			for src := range s.sources {
				s.scan(src, window)
			}
		})
	}
	return s
}

// AddReader scans a stream under the given name.
func (s *Scanner) AddReader(name string, r io.Reader, find Finder) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	s.sources <- source{name: name, Options: Options{Find: find}, keepBinary: true, open: open}
}

// Progress returns how much has been scanned so far.
func (s *Scanner) Progress() (files, bytes int64) { return s.files.Load(), s.bytes.Load() }

// Finish waits for everything that was added, and returns the report.
func (s *Scanner) Finish() Report {
	close(s.sources)
	s.workers.Wait()
	s.report.Scanned = s.files.Load()
	slices.SortStableFunc(s.report.Findings, func(a, b Finding) int { return cmp.Compare(a.File, b.File) })
	slices.SortStableFunc(s.report.Errors, func(a, b Problem) int { return cmp.Compare(a.File, b.File) })
	return s.report
}

func (s *Scanner) scan(src source, window []byte) {
	file, err := src.open()
	if err != nil {
		s.note(&s.report.Errors, src.name, err)
		return
	}
	defer func() { _ = file.Close() }() // It was only read.
	if src.FindInCredentialFile != nil && isCredentialFile(src.name) {
		src.Find = src.FindInCredentialFile
	}
	var findings []Finding
	var values []string
	err = scanStream(src, file, window, &s.bytes, func(f Finding, value string) {
		findings = append(findings, f)
		if src.Baseline != nil {
			values = append(values, strings.Clone(value))
		}
	})
	all := len(findings)
	if len(values) > 0 {
		findings = src.Baseline.newAmong(findings, values)
	}
	binary := errors.Is(err, errBinary)
	if err == nil {
		s.files.Add(1)
	} else if !binary {
		s.note(&s.report.Errors, src.name, err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.report.Findings = append(s.report.Findings, findings...)
	s.report.Baselined += all - len(findings)
	if binary {
		s.report.Binaries++
	}
}

func isCredentialFile(name string) bool {
	path, _ := filepath.Abs(name)
	return sensitive.CredentialOdds(path) > sensitive.Unlikely
}

// note adds a problem to one of the report's lists.
func (s *Scanner) note(list *[]Problem, name string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	*list = append(*list, Problem{File: name, Reason: strings.TrimSpace(err.Error())})
}

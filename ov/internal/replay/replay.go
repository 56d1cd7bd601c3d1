// Package replay runs the guards over the tool calls in past transcripts, so
// that a user can judge their noise before installing them. It runs and stores nothing.
package replay

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Report is what the guards would have done.
type Report struct {
	Transcripts int    `json:"transcripts"`
	Calls       int    `json:"calls"`
	Stops       []Stop `json:"stops"`
}

// Stop is a call that would have been denied or asked about.
type Stop struct {
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Tool     string           `json:"tool"`
	Decision verdict.Decision `json:"decision"`
	Guard    string           `json:"guard"`
	Rule     string           `json:"rule"`
	// Subject is the start of the command, path or URL, with credentials redacted.
	Subject string `json:"subject"`
}

// Replayer judges transcripts. Place supplies what a transcript leaves out.
type Replayer struct {
	Options hookcmd.Options
	Place   event.Place
}

// UsualFolders lists where the agents keep the transcripts that can be replayed.
func UsualFolders(at event.Place) []string {
	var folders []string
	for _, profile := range agent.All() {
		if profile.Transcripts != "" {
			folders = append(folders, filepath.Join(profile.Folder(at), profile.Transcripts))
		}
	}
	return folders
}

// Run replays the transcripts at paths, and every .jsonl file below a path that is a folder.
func (r Replayer) Run(paths []string) (Report, error) {
	report := Report{Stops: []Stop{}}
	seen := map[string]bool{} // A resumed session repeats the calls of the one it continues.
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // Enters it even if it is a link.
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path != root && filepath.Ext(path) != ".jsonl" {
				return err
			}
			return r.transcript(path, seen, &report)
		})
		if err != nil {
			return report, fmt.Errorf("cannot read a transcript: %w", err)
		}
	}
	return report, nil
}

func (r Replayer) transcript(path string, seen map[string]bool, report *Report) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	report.Transcripts++
	lines, launch := bufio.NewReaderSize(file, 64<<10), ""
	readers := recorders()
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		for _, entry := range readers.entriesOn(line) {
			// The directory follows the agent's cd, but the project stays where the session began.
			launch = cmp.Or(launch, entry.Dir)
			if entry.Tool == "" || entry.CallID != "" && seen[entry.CallID] {
				continue
			}
			seen[entry.CallID] = true
			r.judge(entry, launch, Stop{File: path, Line: number}, report)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// candidates are the readers of the agents that may have written a transcript.
type candidates []adapter.Recorder

func recorders() (all candidates) {
	for _, profile := range agent.All() {
		if reader, ok := agents.Adapter(profile.ID).(adapter.Recorder); ok {
			all = append(all, reader)
		}
	}
	return all
}

// entriesOn reads a line. The first reader that knows one is the only one for the rest.
func (c *candidates) entriesOn(line []byte) []adapter.Entry {
	for i, reader := range *c {
		if entries := reader.Entries(line); len(entries) > 0 {
			*c = (*c)[i : i+1]
			return entries
		}
	}
	return nil
}

// judge counts a call, and completes and reports the stop if it would have been stopped.
func (r Replayer) judge(entry adapter.Entry, launch string, stop Stop, report *Report) {
	place := r.Place
	place.Dir, place.Launch = cmp.Or(launch, place.Dir), launch
	place.Dir = place.Absolute(entry.Dir)
	call, err := agents.Describe(entry.Agent, entry.Tool, entry.Input, place)
	if err != nil {
		return // The client refuses a malformed call before any hook sees it.
	}
	report.Calls++
	rules := policy.At(call.Place).Under(r.Options)
	known := facts.Of(call)
	known.Secrets = judge.SecretsOnce(call.Place)
	if v := verdict.Strictest(judge.Check(known, rules)); v.Stops() {
		stop.Tool, stop.Decision, stop.Guard, stop.Rule = entry.Tool, v.Decision, v.Guard, v.Rule
		stop.Subject = judge.Summary(known, rules)
		report.Stops = append(report.Stops, stop)
	}
}

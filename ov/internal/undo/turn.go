package undo

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/dirs"
)

// storedTurn is a facts.Turn on disk.
type storedTurn struct {
	Start   time.Time `json:"start"`
	Unsaved []Path    `json:"unsaved"`
	Commits []string  `json:"commits"`
}

const turnSuffix = ".turn"

// startTurn records what was unsaved at a prompt, so that the user's work can be told from the agent's.
func (s *Store) startTurn(ctx context.Context, prompt note, all []sighting) error {
	turn := storedTurn{Start: prompt.Time}
	changed := map[string]bool{}
	if dirs.IsRepository(s.Project) {
		repo, tips := git.Repo{Dir: s.Project}, make(chan string, 1)
		go func() {
			out, _ := repo.Ask(ctx, "rev-parse", "--branches", "HEAD") // With none, every commit counts as older.
			tips <- out
		}()
		out, err := repo.Ask(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "-uno")
		if turn.Commits = strings.Fields(<-tips); err != nil {
			turn.Start = time.Time{} // Everything counts as older.
		}
		for _, record := range git.Fields(out) {
			changed[filepath.Join(s.Project, record[len("XY "):])] = true
		}
	}
	for _, f := range all {
		if f.info == nil || f.info.IsDir() || f.tracked && !changed[f.file] {
			continue
		}
		since := f.info.ModTime()
		if !f.tracked && since.After(prompt.Time) {
			since = born(f.file, f.info)
		}
		if !since.After(prompt.Time) {
			turn.Unsaved = append(turn.Unsaved, Path(f.file))
		}
	}
	content, err := json.Marshal(turn)
	if err != nil {
		return err
	}
	return s.replace(filepath.Join(sessionsDir, prompt.Session+turnSuffix), content)
}

// turn returns a session's turn, or with no session the newest of any.
func (s *Store) turn(session string) facts.Turn {
	name := session + turnSuffix
	if session == "" {
		var newest time.Time
		for _, other := range s.names(sessionsDir) {
			info, err := os.Stat(s.path(sessionsDir, other))
			if err == nil && strings.HasSuffix(other, turnSuffix) && info.ModTime().After(newest) {
				name, newest = other, info.ModTime()
			}
		}
	}
	var stored storedTurn
	if content, err := os.ReadFile(s.path(sessionsDir, name)); err != nil || json.Unmarshal(content, &stored) != nil {
		return facts.Turn{}
	}
	turn := facts.Turn{Start: stored.Start, Commits: stored.Commits, Unsaved: map[string]bool{}}
	for _, file := range stored.Unsaved {
		turn.Unsaved[string(file)] = true
	}
	return turn
}

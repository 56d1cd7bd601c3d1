package undo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/runtime/facts"
)

// stake is what a call visibly destroys.
type stake struct {
	call        *facts.Call
	credentials *facts.Credentials
	files       []string
	unsavable   bool
}

// atStake returns the files to copy, and whether work would be lost that cannot be copied.
func (k *Keeper) atStake() (files []string, unsavable bool) {
	s := stake{call: k.call, credentials: k.call.Credentials(k.AddedCredential)}
	for _, t := range k.call.Touches() {
		s.add(t)
	}
	// Undoing a move onto a file must not lose the one that was moved.
	for _, t := range k.call.Touches() {
		if len(s.files) > 0 && t.Is(effect.Delete) && t.How == effect.Move && isLasting(t) {
			s.addFile(t.Actual)
		}
	}
	slices.Sort(s.files)
	return slices.Compact(s.files), s.unsavable
}

func isLasting(t *facts.Touch) bool { return t.Machine == effect.Local && !t.Disposable() }

func (s *stake) add(t *facts.Touch) {
	edits := t.Is(effect.Write) && t.How == effect.Edit && isLasting(t)
	switch {
	case edits && t.Tree:
		s.addCopiedOver(t)
	case edits:
		s.addFile(t.Actual)
	case !t.Destroys():
	case t.Kind == effect.Operate && t.Detail != "" && t.Operation != "git-clean": // It drops commits, not files.
	case t.Operation == "git-clean" || !s.call.Named(t):
		loss := s.call.LossOf(t)
		s.unsavable = s.unsavable || loss.TooLarge
		for _, file := range loss.Files {
			// Those that a policy names are no part of a Loss's own reckoning.
			if s.credentials.Extended() && s.credentials.Is(file) {
				s.unsavable = true
			} else {
				s.files = append(s.files, file)
			}
		}
	case s.addFile(t.Actual):
	case s.credentials.Is(t.Actual): // Another rule asks.
	default:
		loss := s.call.LossOf(t)
		s.unsavable = s.unsavable || loss.TooLarge || loss.Credential
	}
}

// addFile reports false for a file that may not be copied, or does not fit.
func (s *stake) addFile(file string) bool {
	info := s.call.Disk.Lstat(file)
	if info == nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return true
	}
	if info.Mode().IsRegular() && s.credentials.NeverStored(file) || !s.call.Fits(file, info.Size()) {
		return false
	}
	s.files = append(s.files, file)
	return true
}

// addCopiedOver adds the files that the copy of a folder replaces.
func (s *stake) addCopiedOver(t *facts.Touch) {
	if t.From.Origin != effect.File || t.From.Machine != effect.Local {
		return
	}
	source := s.call.Disk.Resolve(t.From.Name)
	_ = filepath.WalkDir(source, func(file string, entry fs.DirEntry, _ error) error {
		target := t.Actual + file[len(source):]
		_, missing := os.Lstat(target)
		switch {
		case entry == nil:
		case !entry.IsDir():
			s.addFile(target)
		case missing != nil, entry.Name() == ".git", t.Layout.Generated(target):
			return fs.SkipDir
		}
		return nil
	})
}

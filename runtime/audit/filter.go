package audit

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/verdict"
)

// Filter chooses records. A field that is left zero chooses them all.
type Filter struct {
	ID string
	// Project is a project's root. Its other worktrees and spellings match too.
	Project       string
	Session, Tool string
	Guard, Rule   string
	Decision      verdict.Decision
	Since         time.Time
	Agent         string
	// Test is any further condition. It may be nil.
	Test func(Record) bool
}

// Select returns the records after from that the filter chooses, and the cursor past all that were read.
func (l Log) Select(from Cursor, f Filter) ([]Record, Cursor, error) {
	var records []Record
	chooses := f.chooser()
	end, err := l.Read(from, func(r Record, _ Cursor) error {
		if chooses(r) {
			records = append(records, r)
		}
		return nil
	})
	return records, end, err
}

// Newest is Select for the last count records of the whole log. It reads from the end, and only as far as it must.
func (l Log) Newest(count int, f Filter) ([]Record, Cursor, error) {
	current, numbers, err := l.snapshot()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Cursor{}, nil
	} else if err != nil {
		return nil, Cursor{}, err
	}
	defer func() { _ = current.Close() }()
	var content []byte
	if current != nil {
		content, err = io.ReadAll(current)
	}
	content = content[:bytes.LastIndexByte(content, '\n')+1] // A line without its end is still being written.
	end := Cursor{nextNumber(numbers), int64(len(content))}

	var records []Record
	for name, chooses := l.Path(), f.chooser(); err == nil && len(records) < count; {
		if len(content) == 0 {
			if len(numbers) == 0 {
				break
			}
			name, numbers = l.rotatedPath(numbers[len(numbers)-1]), numbers[:len(numbers)-1]
			if content, err = os.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
				err = nil // It was the oldest, and has just been dropped.
			}
			continue
		}
		start := bytes.LastIndexByte(content[:len(content)-1], '\n') + 1
		record, ok, lineErr := parse(content[start:], name)
		if content, err = content[:start], lineErr; ok && chooses(record) {
			records = append(records, record)
		}
	}
	slices.Reverse(records)
	return records, end, err
}

// chooser returns the filter's test, which looks each project up once.
func (f Filter) chooser() func(Record) bool {
	keys := map[string]string{}
	key := func(root string) string {
		if _, ok := keys[root]; !ok {
			keys[root] = dirs.ProjectKey(root)
		}
		return keys[root]
	}
	return func(r Record) bool {
		switch {
		case !matches(f.ID, r.ID), !matches(f.Session, r.Session), r.Time.Before(f.Since):
			return false
		case !matches(f.Agent, string(r.Agent)), !matches(f.Tool, r.Tool):
			return false
		case !slices.ContainsFunc(r.Rulings(), f.choosesRuling), f.Test != nil && !f.Test(r):
			return false
		}
		return f.Project == "" || key(f.Project) == key(r.Project)
	}
}

func (f Filter) choosesRuling(r Ruling) bool {
	sameDecision := f.Decision == verdict.None || f.Decision == r.Decision
	return sameDecision && matches(f.Guard, r.Guard) && matches(f.Rule, r.Rule)
}

func matches(wanted, got string) bool { return wanted == "" || strings.EqualFold(wanted, got) }

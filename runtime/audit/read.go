package audit

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/ov-guard/ov/shared/agent"
)

// Cursor is a place in the log that stays valid when files are rotated. The zero Cursor is the start.
type Cursor struct {
	// Segment is the number that the file has, or will get when it is rotated.
	Segment int   `json:"segment"`
	Offset  int64 `json:"offset"`
}

// Read calls visit with each record after from, oldest first, and the cursor past it.
// It returns the cursor past the last record that visit accepted, and visit's error if it gave one.
func (l Log) Read(from Cursor, visit func(Record, Cursor) error) (Cursor, error) {
	current, numbers, err := l.snapshot()
	if errors.Is(err, fs.ErrNotExist) {
		return from, nil
	} else if err != nil {
		return from, err
	}
	defer func() { _ = current.Close() }()

	newest := nextNumber(numbers)
	info, err := current.Stat()
	pastTheEnd := err == nil && from.Segment == newest && from.Offset > info.Size()
	if from.Segment > newest || pastTheEnd {
		from = Cursor{} // The log was deleted and has started again.
	}
	for _, number := range numbers {
		if number < from.Segment {
			continue
		}
		file, err := os.Open(l.rotatedPath(number))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return from, err
		}
		from, err = readSegment(file, number, from, visit)
		if err = errors.Join(err, file.Close()); err != nil {
			return from, err
		}
	}
	if current == nil {
		return from, nil
	}
	return readSegment(current, newest, from, visit)
}

// snapshot opens the current file, if there is one, and lists the files before it, with no rotation between the two.
func (l Log) snapshot() (*os.File, []int, error) {
	before, err := l.rotated()
	for err == nil {
		current, openErr := os.Open(l.Path())
		if openErr != nil && !errors.Is(openErr, fs.ErrNotExist) {
			return nil, nil, openErr
		}
		var after []int
		if after, err = l.rotated(); err == nil && slices.Equal(before, after) {
			return current, after, nil
		}
		_, before = current.Close(), after
	}
	return nil, nil, err
}

func readSegment(file *os.File, number int, from Cursor, visit func(Record, Cursor) error) (Cursor, error) {
	if from.Segment != number {
		from = Cursor{Segment: number}
	}
	if _, err := file.Seek(from.Offset, io.SeekStart); err != nil {
		return from, err
	}
	lines := bufio.NewReaderSize(file, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return from, nil // A line without its end is still being written.
		} else if err != nil {
			return from, err
		}
		next := Cursor{number, from.Offset + int64(len(line))}
		record, ok, err := parse(line, file.Name())
		if ok {
			err = visit(record, next)
		}
		if err != nil {
			return from, err
		}
		from = next
	}
}

// parse reads one line of the named file. A line that does not parse is what a killed writer left, and holds no record.
func parse(line []byte, name string) (record Record, ok bool, err error) {
	damage := json.Unmarshal(line, &record)
	if record.Version > Version {
		const newer = "%s has records of format %d, which a newer ov wrote; upgrade ov to read them"
		return record, false, fmt.Errorf(newer, name, record.Version)
	}
	if record.Agent == "" && record.Session != "" {
		record.Agent = agent.ClaudeCode.ID // 0.1 knew no other, and named none.
	}
	return record, damage == nil && record.Version > 0, nil
}

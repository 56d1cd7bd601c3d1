package undo

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
)

// note is what a hook leaves of a call or a prompt. On disk it is a
// head, and then a tar archive of the files that the call is about to destroy.
type note struct {
	Call
	// Session is the digest of the session's id.
	Session string
	// Paths are the files and folders that a call visibly changes.
	Paths []Path
	// Folders are those of the copied files, whose modes no snapshot may have seen.
	Folders []Folder
	// Unheralded is set if Time is when the call ended, since nothing was heard of its start.
	Unheralded bool
}

// The lines of a note's head. The first use of encoding/json would cost a hook more than the rest of the note.
const (
	callLine = "%q %q %d %q %q %q %t %d\n"
	// pathLine has the mode of a folder, and none for one of Paths.
	pathLine = "%o %q\n"
)

// writeHead leaves any error to the writer's Flush.
func (n note) writeHead(out *bufio.Writer) {
	_, _ = fmt.Fprintf(out, callLine,
		n.Key, n.Kind, n.Time.UnixNano(), n.Agent, n.Summary, n.Session, n.Unheralded, len(n.Paths)+len(n.Folders))
	for _, path := range n.Paths {
		if strings.ContainsFunc(string(path), needsEscape) {
			_, _ = fmt.Fprintf(out, pathLine, 0, path)
		} else {
			_, _ = out.WriteString(`0 "` + string(path) + "\"\n") // The same line, several times faster.
		}
	}
	for _, folder := range n.Folders {
		_, _ = fmt.Fprintf(out, pathLine, uint32(folder.Mode), folder.Path)
	}
}

func needsEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

func readHead(in *bufio.Reader) (n note, err error) {
	var nanoseconds, lines int64
	_, err = fmt.Fscanf(in, callLine,
		&n.Key, &n.Kind, &nanoseconds, &n.Agent, &n.Summary, &n.Session, &n.Unheralded, &lines)
	n.Time = time.Unix(0, nanoseconds)
	for ; err == nil && lines > 0; lines-- {
		var line Folder
		if _, err = fmt.Fscanf(in, pathLine, &line.Mode, &line.Path); line.Mode.IsDir() {
			n.Folders = append(n.Folders, line)
		} else {
			n.Paths = append(n.Paths, line.Path)
		}
	}
	return n, err
}

// seen ends the name of an open note that has been through a snapshot.
const seen = ".seen"

// leave writes a note among the open ones, with copies of files. It gives up on those at the deadline.
func (s *Store) leave(name string, n note, deadline time.Time, files ...string) error {
	create := func() (*os.File, error) {
		return os.OpenFile(s.path(openDir, name), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	}
	f, err := create()
	if statefile.Absent(err) {
		if err := errors.Join(os.MkdirAll(s.path(queueDir), 0o700), os.MkdirAll(s.path(openDir), 0o700)); err != nil {
			return err
		}
		f, err = create()
	}
	if err != nil {
		return err
	}
	n.Key = strconv.FormatInt(n.Time.UnixNano(), 36)
	out := bufio.NewWriter(f)
	n.writeHead(out)
	if err = errors.Join(archive(out, files, deadline), out.Flush(), f.Close()); err != nil {
		_ = os.Remove(f.Name()) // It takes up room on a disk that may be full.
	}
	return err
}

// foldersOf returns the folders above files, but for those that would be made again as they are.
func foldersOf(files []string) (folders []Folder) {
	visited := map[string]bool{}
	for _, file := range files {
		for dir := range parents(file) {
			if visited[dir] {
				break
			}
			visited[dir] = true
			if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode() != fs.ModeDir|0o755 {
				folders = append(folders, Folder{Path(dir), info.Mode()})
			}
		}
	}
	return folders
}

func archive(out io.Writer, files []string, deadline time.Time) error {
	if len(files) == 0 {
		return nil
	}
	w := tar.NewWriter(out)
	for _, file := range files {
		info, err := os.Lstat(file)
		if statefile.Absent(err) {
			continue
		}
		if err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return os.ErrDeadlineExceeded
		}
		content, err := readFile(file, info)
		if err != nil {
			return err
		}
		// A link is stored as Git stores it: as a file whose mode says what it is.
		member := &tar.Header{Name: file, Size: int64(len(content)), ModTime: info.ModTime(), Format: tar.FormatPAX}
		member.PAXRecords = map[string]string{modeRecord: strconv.FormatUint(uint64(info.Mode()), 8)}
		if err := w.WriteHeader(member); err != nil {
			return err
		}
		if _, err := w.Write(content); err != nil {
			return err
		}
	}
	return w.Flush()
}

const modeRecord = "OV.mode"

// readNote returns a note, and hands each of its files to keep, which may be nil.
// A note that a crash has cut short gives what it has.
func readNote(file string, keep func(path string, was row, content []byte)) (n note, ok bool) {
	f, err := os.Open(file)
	if err != nil {
		return n, false
	}
	defer func() { _ = f.Close() }()
	in := bufio.NewReader(f)
	if n, err = readHead(in); err != nil {
		return n, false
	}
	for r := tar.NewReader(in); keep != nil; {
		member, err := r.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			break
		}
		mode, modeErr := strconv.ParseUint(member.PAXRecords[modeRecord], 8, 32)
		var content bytes.Buffer
		if _, err := content.ReadFrom(r); err != nil || modeErr != nil {
			break
		}
		was := Version{Exists: true, Mode: fs.FileMode(mode), Size: member.Size, Blob: blobID(content.Bytes())}
		keep(member.Name, row{Version: was, modified: member.ModTime.UnixNano()}, content.Bytes())
	}
	return n, true
}

func (s *Store) queuePath() string {
	return s.path(queueDir, strconv.FormatInt(time.Now().UnixNano(), 10)+"-"+strconv.Itoa(os.Getpid()))
}

// dropIfRepeated removes the open note of a call that comes again, if the new note can stand for both:
// the files that it has copied are still as they were.
func (s *Store) dropIfRepeated(name string) {
	const leastWithCopy = 3 * 512 // A member's header takes three blocks.
	file := s.path(openDir, name)
	info, err := os.Lstat(file)
	same := err == nil
	if same && info.Size() >= leastWithCopy {
		readNote(file, func(copied string, was row, content []byte) { same = same && holds(copied, was.Mode, content) })
	}
	if same {
		_ = os.Remove(file) // Otherwise it only costs a snapshot.
	}
}

func holds(file string, mode fs.FileMode, content []byte) bool {
	info, err := os.Lstat(file)
	if err != nil || info.Mode() != mode {
		return false
	}
	now, err := readFile(file, info)
	return err == nil && bytes.Equal(now, content)
}

// enqueue closes an open note.
func (s *Store) enqueue(name string) error { return os.Rename(s.path(openDir, name), s.queuePath()) }

// enqueueOpen asks for a snapshot for the open notes with a prefix. Their calls
// have failed or been refused, of which some agents tell no hook, or they are still running.
func (s *Store) enqueueOpen(prefix string) {
	for _, name := range s.names(openDir) {
		if !strings.HasPrefix(name, prefix) || strings.HasSuffix(name, seen) {
			continue
		}
		file := s.path(openDir, name)
		// A note that stays open is tried again by the next call.
		if os.Link(file, s.queuePath()) == nil {
			_ = os.Rename(file, file+seen)
		} else {
			_ = s.enqueue(name)
		}
	}
}

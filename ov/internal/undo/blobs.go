package undo

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // Git names content by it.
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/runtime/facts"
)

func blobID(content []byte) string {
	hash := sha1.New() //nolint:gosec // See the import.
	_, _ = fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

var errTooLarge = errors.New("too large to save")

// readFile returns a file's bytes, or where a link points.
func readFile(file string, info fs.FileInfo) ([]byte, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(file)
		return []byte(target), err
	}
	if info.Size() > facts.MaxSavedFile {
		return nil, errTooLarge
	}
	f, err := os.OpenFile(file, os.O_RDONLY|noWait, 0)
	if err != nil {
		return nil, err
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(f, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // It has just shrunk.
	}
	return content[:n], errors.Join(err, f.Close())
}

// pipe is a Git command that is started when it is first needed, and then fed.
type pipe struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	in     *bufio.Writer
	out    *bufio.Reader
	stderr bytes.Buffer
	err    error
}

func newPipe(ctx context.Context, repo git.Repo, args ...string) *pipe {
	return &pipe{cmd: repo.Command(ctx, args...)}
}

func (p *pipe) start() bool {
	if p.in != nil || p.err != nil {
		return p.err == nil
	}
	p.cmd.Stderr = &p.stderr
	stdin, inErr := p.cmd.StdinPipe()
	stdout, outErr := p.cmd.StdoutPipe()
	if p.err = errors.Join(inErr, outErr, p.cmd.Start()); p.err == nil {
		p.stdin, p.in, p.out = stdin, bufio.NewWriterSize(stdin, 64<<10), bufio.NewReader(stdout)
	}
	return p.err == nil
}

// close waits for the command, and returns the first thing that went wrong since it was made.
func (p *pipe) close() error {
	if p.in == nil {
		return p.err
	}
	err := errors.Join(p.in.Flush(), p.stdin.Close(), p.cmd.Wait())
	if line, _, _ := strings.Cut(p.stderr.String(), "\n"); err != nil && line != "" {
		return errors.New(strings.TrimPrefix(line, "fatal: "))
	}
	return err
}

// blobWriter stores content exactly as it is given. It is stored once close has returned nil.
type blobWriter struct {
	*pipe
	bytes int64
}

func (s *Store) writeBlobs(ctx context.Context) *blobWriter {
	args := []string{"-c", "core.compression=1", "fast-import", "--quiet", "--depth=0"}
	return &blobWriter{pipe: newPipe(ctx, s.objects(), args...)}
}

func (w *blobWriter) put(content []byte) {
	w.bytes += int64(len(content))
	if w.start() {
		// The buffer keeps its first error for close.
		_, _ = fmt.Fprintf(w.in, "blob\ndata %d\n", len(content))
		_, _ = w.in.Write(content)
	}
}

type blobReader struct{ *pipe }

func (s *Store) readBlobs(ctx context.Context) blobReader {
	return blobReader{newPipe(ctx, s.objects(), "cat-file", "--batch")}
}

var errDamaged = errors.New("its saved copy is missing or damaged")

func (r blobReader) get(id string) ([]byte, error) {
	if !r.start() {
		return nil, r.err
	}
	_, _ = r.in.WriteString(id + "\n") // Flush reports it.
	if err := r.in.Flush(); err != nil {
		return nil, errDamaged
	}
	var size int
	line, _ := r.out.ReadString('\n')
	if _, err := fmt.Sscanf(line, id+" blob %d", &size); err != nil {
		return nil, errDamaged
	}
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(r.out, content); err != nil || blobID(content[:size]) != id {
		return nil, errDamaged
	}
	return content[:size], nil
}

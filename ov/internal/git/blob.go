package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Blob is one version of a regular file. Name starts at the root of the work tree.
type Blob struct{ Name, ID string }

// RawChanges returns the options with which a diff or a log lists what it adds or changes, as Blobs reads that.
func RawChanges() []string {
	return []string{"--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-ext-diff", "--diff-filter=AMT"}
}

// Blobs reads such a list.
func Blobs(list string) ([]Blob, error) {
	var blobs []Blob
	// An entry is ":OLD-MODE MODE OLD-ID ID STATUS", then its path.
	// A merge's has a colon, a mode and an id for each parent.
	for fields := Fields(list); len(fields) >= 2; fields = fields[2:] {
		entry := strings.Fields(fields[0])
		parents := strings.Count(fields[0], ":")
		if len(entry) != 2*parents+3 {
			return nil, errors.New("git gave a list that ov cannot read")
		}
		// Symbolic links and submodules have other modes.
		if strings.HasPrefix(entry[parents], "100") {
			blobs = append(blobs, Blob{Name: fields[1], ID: entry[2*parents+1]})
		}
	}
	return blobs, nil
}

// ReadBlobs streams the content of each blob to visit, which need not read it all. batch is a "cat-file --batch".
func ReadBlobs(batch *exec.Cmd, blobs []Blob, visit func(Blob, io.Reader) error) error {
	if len(blobs) == 0 {
		return nil
	}
	var request strings.Builder
	for _, b := range blobs {
		request.WriteString(b.ID + "\n")
	}
	batch.Stdin = strings.NewReader(request.String())
	pipe, err := batch.StdoutPipe()
	if err != nil {
		return err
	}
	if err := batch.Start(); err != nil {
		return err
	}
	contents := bufio.NewReader(pipe)
	for _, b := range blobs {
		content := &io.LimitedReader{R: contents}
		if _, err = fmt.Fscanf(contents, b.ID+" blob %d\n", &content.N); err == nil {
			err = visit(b, content)
		}
		if err == nil {
			_, err = io.CopyN(io.Discard, contents, content.N+int64(len("\n")))
		}
		if err != nil {
			return errors.Join(fmt.Errorf("cannot read %s from Git: %w", b.Name, err), pipe.Close(), batch.Wait())
		}
	}
	return batch.Wait()
}

// Lend returns an empty repository whose work tree is dir, to ask what Git would ignore or add there. Call done after.
func Lend(ctx context.Context, dir string) (r Repo, done func(), err error) {
	empty, err := os.MkdirTemp("", "ov-git-")
	if err != nil {
		return r, nil, err
	}
	done = func() { _ = os.RemoveAll(empty) } // It holds nothing of the user's.
	if _, err := (Repo{Dir: dir}).Ask(ctx, "init", "--quiet", "--bare", "--template=", empty); err != nil {
		done()
		return r, nil, err
	}
	return Repo{Dir: dir, Env: []string{"GIT_DIR=" + empty, "GIT_WORK_TREE=" + dir}}, done, nil
}

package scan

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
)

// blob is a file's content in Git's index.
type blob struct{ name, id string }

// AddStaged scans the files that the next commit adds or changes, as they are in the
// index and not in the work tree. With paths, it scans only those at or under them.
func (s *Scanner) AddStaged(paths []string, find Finder) error {
	blobs, err := stagedBlobs(paths)
	if err != nil {
		return err
	}
	// A mistyped path matches nothing, which must not pass for clean.
	for _, path := range paths {
		if _, err := os.Lstat(path); err != nil && git.Command("ls-files", "--error-unmatch", "--", path).Run() != nil {
			s.AddPath(path, find)
		}
	}
	if len(blobs) == 0 {
		return nil
	}
	var request strings.Builder
	for _, b := range blobs {
		request.WriteString(b.id + "\n")
	}
	cmd := git.Command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(request.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	contents := bufio.NewReader(pipe)
	for _, b := range blobs {
		if err := s.addBlob(b, contents, find); err != nil {
			return errors.Join(fmt.Errorf("cannot read %s from the index: %w", b.name, err), pipe.Close(), cmd.Wait())
		}
	}
	return cmd.Wait()
}

// addBlob hands the next answer of "git cat-file --batch" to a worker, as a stream.
func (s *Scanner) addBlob(b blob, contents *bufio.Reader, find Finder) error {
	var size int64
	if _, err := fmt.Fscanf(contents, b.id+" blob %d\n", &size); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	s.sources <- source{name: b.name, find: find, open: func() (io.ReadCloser, error) { return reader, nil }}
	content := &io.LimitedReader{R: contents, N: size}
	// The worker closes its end early on a binary file, and the rest is then skipped.
	_, _ = io.Copy(writer, content)
	_ = writer.Close()
	_, err := io.CopyN(io.Discard, contents, content.N+int64(len("\n")))
	return err
}

func stagedBlobs(paths []string) ([]blob, error) {
	// Outside a repository, "git diff" would only print its usage.
	place, err := git.Output(git.Command("rev-parse", "--show-prefix"))
	if err != nil {
		return nil, err
	}
	list, err := git.Output(git.Command(append([]string{"--literal-pathspecs", "diff", "--cached", "--raw", "-z", "--no-abbrev",
		"--no-renames", "--no-relative", "--diff-filter=AMT", "--"}, paths...)...))
	if err != nil {
		return nil, err
	}
	var blobs []blob
	// An entry is ":OLD-MODE MODE OLD-ID ID STATUS", then its path.
	for fields := strings.Split(list, "\x00"); len(fields) >= 2; fields = fields[2:] {
		entry := strings.Fields(fields[0])
		if len(entry) != 5 {
			return nil, errors.New("git diff gave a list that ov cannot read")
		}
		name, err := filepath.Rel(filepath.Clean(strings.TrimSuffix(place, "\n")), fields[1])
		if err != nil {
			return nil, err
		}
		// Symbolic links and submodules have other modes.
		if strings.HasPrefix(entry[1], "100") {
			blobs = append(blobs, blob{name: name, id: entry[3]})
		}
	}
	return blobs, nil
}

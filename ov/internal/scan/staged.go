package scan

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
)

// AddStaged scans the files that the next commit adds or changes, as they are in the
// index and not in the work tree. With paths, it scans only those at or under them.
func (s *Scanner) AddStaged(paths []string, options Options) error {
	// Outside a repository, "git diff" would only print its usage.
	place, err := git.Output(git.Command("rev-parse", "--show-prefix"))
	if err != nil {
		return err
	}
	args := slices.Concat([]string{"--literal-pathspecs", "diff", "--cached"}, git.RawChanges(), []string{"--"}, paths)
	list, err := git.Output(git.Command(args...))
	if err != nil {
		return err
	}
	blobs, err := git.Blobs(list)
	if err != nil {
		return err
	}
	// A mistyped path matches nothing, which must not pass for clean.
	for _, path := range paths {
		if _, err := os.Lstat(path); err != nil && git.Command("ls-files", "--error-unmatch", "--", path).Run() != nil {
			s.AddPath(path, options)
		}
	}
	return git.ReadBlobs(git.Command("cat-file", "--batch"), blobs, func(b git.Blob, content io.Reader) error {
		name, err := filepath.Rel(filepath.Clean(strings.TrimSuffix(place, "\n")), b.Name)
		if err != nil || s.excluded.Match(name) {
			return err
		}
		reader, writer := io.Pipe()
		s.sources <- source{name: name, Options: options, open: func() (io.ReadCloser, error) { return reader, nil }}
		_, _ = io.Copy(writer, content) // The worker closes its end early on a binary file.
		return writer.Close()
	})
}

package inventory

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/shared/dirs"
)

// gitPatience is for all the questions of one call together.
const gitPatience = 2 * time.Second

// withoutExamples drops from the secrets of a project's file those that everyone who has a clone has.
func (x *fileIndex) withoutExamples(path string, secrets []credential.Secret) []credential.Secret {
	root := x.rootOf(path)
	if len(secrets) == 0 || root == "" {
		return secrets
	}
	for _, dir := range slices.Compact([]string{filepath.Dir(path), root}) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			template := filepath.Join(dir, entry.Name())
			forTests := isForTests(entry.Name()) && dirs.IsRepository(root)
			if !forTests && !sensitive.Template(template) {
				continue
			}
			// Git is asked only about a template that has one of the values.
			if text := textOf(template); slices.ContainsFunc(secrets, standsIn(text)) {
				secrets = slices.DeleteFunc(secrets, standsIn(x.asCommitted(root, template, text)))
			}
		}
	}
	return x.withoutCommittedDoubts(root, secrets)
}

// isForTests reports whether a name is that of a dotenv file which, once committed, holds made-up values.
func isForTests(name string) bool {
	return slices.Contains([]string{".env.test", ".env.testing", ".env.ci"}, name)
}

// withoutCommittedDoubts drops the values that may be settings, if the project's committed files use them too.
func (x *fileIndex) withoutCommittedDoubts(root string, secrets []credential.Secret) []credential.Secret {
	var doubtful []string
	for _, s := range secrets {
		if !s.Sure && !strings.Contains(s.Value, "\n") {
			doubtful = append(doubtful, s.Value)
		}
	}
	if doubtful == nil || !dirs.IsRepository(root) {
		return secrets
	}
	// A value that is only in a committed dotenv file is no more a setting for that.
	search := []string{"grep", "-hoIF", "-f", "-", "HEAD", "--", ":!*.env", ":!*.env.*"}
	used := x.askGit(root, strings.Join(doubtful, "\n"), search...)
	return slices.DeleteFunc(secrets, func(s credential.Secret) bool { return !s.Sure && standsIn(used)(s) })
}

func standsIn(text string) func(credential.Secret) bool {
	return func(s credential.Secret) bool { return strings.Contains(text, s.Value) }
}

// asCommitted returns what others have of a template: a real value that was copied into it stays a secret.
// In a project that is no repository, that is its text.
func (x *fileIndex) asCommitted(root, template, text string) string {
	if !dirs.IsRepository(root) {
		return text
	}
	return x.askGit(filepath.Dir(template), "", "cat-file", "blob", "HEAD:./"+filepath.Base(template))
}

// askGit returns nothing where Git fails, so that the values stay secrets.
func (x *fileIndex) askGit(dir, input string, args ...string) string {
	if x.gitDeadline.IsZero() {
		x.gitDeadline = time.Now().Add(gitPatience)
	}
	ctx, cancel := context.WithDeadline(context.Background(), x.gitDeadline)
	defer cancel()
	out, _ := git.Repo{Dir: dir}.Feed(ctx, input, args...)
	return out
}

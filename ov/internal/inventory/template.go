package inventory

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/shared/event"
)

const gitPatience = 2 * time.Second

// withoutExamples drops the values that a file has from a committed template, beside it or at the project's root.
func withoutExamples(at event.Place, path string, secrets []credential.Secret) []credential.Secret {
	if len(secrets) == 0 || !location.Within(path, at.Project) {
		return secrets
	}
	for _, dir := range slices.Compact([]string{filepath.Dir(path), at.Project}) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			template := filepath.Join(dir, entry.Name())
			if !sensitive.Template(template) {
				continue
			}
			// Git is asked only about a template that has one of the values.
			if text := textOf(template); slices.ContainsFunc(secrets, standsIn(text)) {
				secrets = slices.DeleteFunc(secrets, standsIn(asCommitted(at, template, text)))
			}
		}
	}
	return secrets
}

func standsIn(text string) func(credential.Secret) bool {
	return func(s credential.Secret) bool { return strings.Contains(text, s.Value) }
}

// asCommitted returns what others have of a template: a real value that was copied into it stays a secret.
// In a project that is no repository, that is its text.
func asCommitted(at event.Place, template, text string) string {
	if stampOf(filepath.Join(at.Project, ".git")) == "" {
		return text
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	repo := git.Repo{Dir: filepath.Dir(template)}
	committed, _ := repo.Ask(ctx, "cat-file", "blob", "HEAD:./"+filepath.Base(template))
	return committed
}

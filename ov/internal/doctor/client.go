package doctor

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
)

func (e *exam) checkClient() {
	title, oldest := e.profile.Title, cmp.Or(e.OldestClient, e.TestedClient)
	if oldest == "" {
		return
	}
	needed := "Make sure that the " + title + " you use is " + oldest + " or later."
	path := e.host.Client(e.profile)
	if path == "" {
		e.Add(installer.Warn, "client", "`"+e.profile.Programs[0]+"` is not on PATH, so its version is unknown", needed)
		return
	}
	out, err := e.askVersion(path)
	switch found := versionIn(out); {
	case err != nil || found == "":
		e.Add(installer.Warn, "client", path+" did not give its version", needed)
	case older(found, e.TestedClient):
		e.Add(installer.Warn, "client", title+" "+found+" is older than "+oldest+", on which ov is tested",
			"Update "+title+".")
	case older(found, e.OldestClient):
		e.Add(installer.Fail, "client", title+" "+found+" is older than "+oldest+", and may ignore ov's replies",
			"Update "+title+".")
	default:
		e.Pass("client", "%s %s", title, found)
	}
}

// askVersion gives the client a scratch folder for its settings: some leave files there even for this.
func (e *exam) askVersion(path string) ([]byte, error) {
	host := e.host
	// XDG's variables are not the agent's own, and a launcher may need them.
	if variable := e.profile.FolderVariable; variable != "" && !strings.HasPrefix(variable, "XDG_") {
		scratch, err := os.MkdirTemp("", "ov-doctor")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		host = host.With(variable + "=" + scratch)
	}
	return host.Run(e.ctx, nil, path, "--version")
}

// versionIn returns the first word of a program's output that is a version, or "".
func versionIn(output []byte) string {
	for word := range strings.FieldsSeq(string(output)) {
		word = strings.TrimSuffix(strings.TrimPrefix(word, "v"), ".")
		if numbersOf(word) != nil {
			return word
		}
	}
	return ""
}

func numbersOf(version string) []int {
	var major, minor, patch int
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch); err != nil {
		return nil
	}
	return []int{major, minor, patch}
}

func older(a, b string) bool { return slices.Compare(numbersOf(a), numbersOf(b)) < 0 }

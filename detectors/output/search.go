package output

import (
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
)

// maxDashes bounds the places where the path on a line may end.
const maxDashes = 32

// Search reads the lines that grep and its like print.
type Search struct {
	Source Source
	// Revisions is set when a line may start with a Git revision.
	Revisions bool
	// IsCredentialFile judges a path as the search spells it.
	IsCredentialFile func(path string) bool
}

// Values returns the values on the lines that name a credential file, and whether
// a certain search has lines that name no file.
func (s Search) Values(text string) (spans []Span, unattributed bool) {
	if s.Source == Document {
		return nil, false
	}
	certain := s.Source == Certain
	matched := map[string]bool{}
	for at, line := range Lines(text) {
		if !certain && !startsWithPath(line) {
			continue
		}
		path, content, ok := s.credentialMatch(line, certain)
		if _, rest, named := strings.Cut(line, ":"); !ok && named && s.Revisions {
			path, content, ok = s.credentialMatch(rest, false)
		}
		if ok {
			matched[path], spans = true, appendValue(spans, at+len(line), content)
		} else if certain {
			path, _, named := strings.Cut(line, ":")
			namesFile := named && !isNumber(path) && !strings.ContainsAny(path, `="`)
			unattributed = unattributed || !namesFile && line != "--"
		}
	}
	if certain && len(matched) > 0 {
		for at, line := range Lines(text) {
			spans = appendValue(spans, at+len(line), afterNeighbour(line, matched))
		}
	}
	return spans, unattributed
}

// startsWithPath is a quick test that a line's first word holds one of the separators that follow a path.
func startsWithPath(line string) bool {
	for i := range len(line) {
		switch line[i] {
		case ':', '-', 0:
			return true
		case ' ', '\t':
			return false
		}
	}
	return false
}

// UnattributedValues returns the values on the lines of a search that names no file, for the lines that isSecret picks.
func UnattributedValues(text string, isSecret func(line string) bool) []Span {
	var spans []Span
	for at, line := range Lines(text) {
		content := line
		if rest := strings.TrimLeft(line, digits); len(rest) < len(line) && rest != "" && !isSecret(line) {
			content = rest[1:]
		}
		if isSecret(content) {
			spans = appendValue(spans, at+len(line), content)
		}
	}
	return spans
}

// credentialMatch splits a search's line if it is a credential file's: PATH:TEXT or PATH:LINE:TEXT
// for a match, and PATH-LINE-TEXT for its neighbour. Unless a search is certain, TEXT must assign a value.
func (s Search) credentialMatch(line string, certain bool) (path, content string, ok bool) {
	head := line[:min(len(line), location.LongestPath)]
	end := strings.IndexByte(head, ':')
	if end >= 0 {
		head = head[:end]
	}
	if nul := strings.IndexByte(head, 0); nul >= 0 {
		end, head = nul, head[:nul]
	}
	accepts := func(path, content string) bool {
		return (certain || Assigns(content)) && s.IsCredentialFile(path)
	}
	for dash, tried := 0, 0; tried < maxDashes; tried++ {
		next := strings.IndexByte(head[dash:], '-')
		if next < 0 {
			break
		}
		dash += next + 1
		if content, numbered := afterNumber(line[dash:], '-'); numbered && accepts(line[:dash-1], content) {
			return line[:dash-1], content, true
		}
	}
	if end <= 0 || strings.Contains(filepath.Base(head), "=") {
		return "", "", false
	}
	content, _ = afterNumber(line[end+1:], ':')
	// A bare number is a count of matches.
	return head, content, !isNumber(line[end+1:]) && accepts(head, content)
}

// afterNumber returns text without the line number and separator that start it, if they do.
func afterNumber(text string, separator byte) (string, bool) {
	rest := strings.TrimLeft(text, digits)
	if len(rest) < len(text) && rest != "" && rest[0] == separator {
		return rest[1:], true
	}
	return text, false
}

// afterNeighbour returns the TEXT of PATH-TEXT, for a path that has a match of its own, and else "".
func afterNeighbour(line string, matched map[string]bool) string {
	line = strings.TrimPrefix(line, "HEAD:")
	head, _, _ := strings.Cut(line[:min(len(line), location.LongestPath)], ":")
	for dash := 0; dash < len(head) && !matched[head]; dash++ {
		if head[dash] == '-' && matched[head[:dash]] {
			content, _ := afterNumber(line[dash+1:], '-')
			return content
		}
	}
	return ""
}

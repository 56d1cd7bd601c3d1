package guard

import (
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/event"
)

const (
	keySlice = "private-key"
	// maxSliceSources bounds the files that are consulted about one result.
	maxSliceSources = 8
)

// keySlices returns the lines from the middle of a private key, which have no
// header to know them by. The file that they were read from says whether they
// are a key's; with no file to ask, a block of PEM-shaped lines is taken for one.
func (c *Call) keySlices(text string) []secret.Finding {
	var findings []secret.Finding
	for _, block := range output.HeaderlessBlocks(text) {
		if isKey(text, block, c.sliceSources()) {
			findings = append(findings, byOrigin(keySlice, block...)...)
		}
	}
	return findings
}

// sliceSource is a file that the call showed.
type sliceSource struct {
	// lines maps each base64 line of the file to whether it is part of a credential.
	lines map[string]bool
}

func (c *Call) sliceSources() []sliceSource {
	if c.keySources != nil {
		return c.keySources
	}
	sources := []sliceSource{}
	for _, e := range c.Effects().Effects {
		var path string
		if e.Kind == effect.Show && e.From.Origin == effect.File && e.From.Machine == effect.Local {
			path = e.From.Name
		} else if e.Kind == effect.Write && c.does(event.Write) {
			path = e.Path // An edit's result has the lines around it.
		}
		if path == "" || len(sources) == maxSliceSources {
			continue
		}
		content, _ := readLines(path, 0, 0, maxText)
		source := sliceSource{lines: map[string]bool{}}
		findings := c.Findings(content)
		for at, line := range output.Lines(content) {
			start, end := output.Base64In(line)
			for len(findings) > 0 && findings[0].End <= at+start {
				findings = findings[1:]
			}
			if end > start {
				source.lines[line[start:end]] = source.lines[line[start:end]] || len(findings) > 0 && findings[0].Start < at+end
			}
		}
		sources = append(sources, source)
	}
	c.keySources = sources
	return sources
}

func isKey(text string, block []output.Span, sources []sliceSource) bool {
	first := text[block[0].Start:block[0].End]
	for _, source := range sources {
		if inKey, ok := source.lines[first]; ok {
			return inKey
		}
	}
	return len(block) > 1
}

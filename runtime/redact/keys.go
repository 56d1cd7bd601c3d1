package redact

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
func (o *Output) keySlices(text string) []secret.Finding {
	var findings []secret.Finding
	for _, block := range output.HeaderlessBlocks(text) {
		if isKey(text, block, o.sliceSources()) {
			findings = append(findings, byOrigin(keySlice, block...)...)
		}
	}
	return findings
}

// sliceSource maps each base64 line of a file that the call showed to whether it is part of a credential.
type sliceSource map[string]bool

func (o *Output) sliceSources() []sliceSource {
	if o.keySources != nil {
		return o.keySources
	}
	sources := []sliceSource{}
	for _, e := range o.Effects().Effects {
		var path string
		if e.Kind == effect.Show && e.From.Origin == effect.File && e.From.Machine == effect.Local {
			path = e.From.Name
		} else if e.Kind == effect.Write && o.Does(event.Write) {
			path = e.Path // An edit's result has the lines around it.
		}
		if path == "" || len(sources) == maxSliceSources {
			continue
		}
		content, _ := o.Disk.Lines(path, 0, 0, MaxText)
		source := sliceSource{}
		findings := o.Findings(content)
		for at, line := range output.Lines(content) {
			start, end := output.Base64In(line)
			for len(findings) > 0 && findings[0].End <= at+start {
				findings = findings[1:]
			}
			if end > start {
				inKey := len(findings) > 0 && findings[0].Start < at+end
				source[line[start:end]] = source[line[start:end]] || inKey
			}
		}
		sources = append(sources, source)
	}
	o.keySources = sources
	return sources
}

func isKey(text string, block []output.Span, sources []sliceSource) bool {
	first := text[block[0].Start:block[0].End]
	for _, source := range sources {
		if inKey, ok := source[first]; ok {
			return inKey
		}
	}
	return len(block) > 1
}

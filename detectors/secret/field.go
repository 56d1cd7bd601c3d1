package secret

import (
	"strings"

	"github.com/ov-guard/ov/detectors/sensitive"
)

// ScanField is Scan for the value of a named field, such as a JSON member or an
// environment variable: the name counts as the value's context.
func ScanField(name, value string) []Finding {
	// A long value or one of several lines is a document, with context of its own.
	const maxField = 8192
	isDocument := len(value) > maxField || strings.Contains(strings.TrimRight(value, "\r\n"), "\n")
	if isDocument || sensitive.GradeName(name) < sensitive.Hinted {
		return Scan(value)
	}
	quote := `"`
	if strings.Contains(value, quote) {
		quote = "'"
	}
	head := name + " = " + quote
	var findings []Finding
	for _, found := range Scan(head + strings.TrimRight(value, "\r\n") + quote) {
		found.Start, found.End = max(found.Start-len(head), 0), min(found.End-len(head), len(value))
		if found.Start < found.End {
			findings = append(findings, found)
		}
	}
	return findings
}

package output

import (
	"strings"
)

// PEM and PGP wrap their base64 at 64 characters, and OpenSSH at 70.
const pemWidth, opensshWidth = 64, 70

// HeaderlessBlocks returns the runs of PEM-shaped lines that have neither a BEGIN line nor an END line.
func HeaderlessBlocks(text string) [][]Span {
	var blocks [][]Span
	for at := 0; ; {
		run := indexBase64Run(text[at:])
		if run < 0 {
			return blocks
		}
		at += strings.LastIndexByte(text[at:at+run], '\n') + 1
		block, next, length := blockAt(text[at:], at)
		if len(block) > 0 && !strings.Contains(next, "-----END ") && !endsInHeader(text[:at]) {
			blocks = append(blocks, block)
		}
		at += length
	}
}

// blockAt reads the PEM-shaped lines that start text, which is at offset base.
// It also returns the line after them, and the length that it has dealt with.
func blockAt(text string, base int) (block []Span, next string, length int) {
	for at, line := range Lines(text) {
		start, end := Base64In(line)
		width := end - start
		shortLastLine := len(block) > 0 && width >= 4 && width < opensshWidth
		fits := width == pemWidth || width == opensshWidth || shortLastLine
		if !fits || !isMixed(line[start:end]) {
			return block, line, at + len(line)
		}
		block = append(block, Span{base + at + start, base + at + end})
	}
	return block, "", len(text)
}

// endsInHeader reports whether text ends with the start of a block. Blank lines
// and fields may stand between BEGIN and the body.
func endsInHeader(text string) bool {
	const mostFields = 8
	for range mostFields {
		text = trimEnding(text)
		start := strings.LastIndexByte(text, '\n') + 1
		line := text[start:]
		if strings.Contains(line, "-----BEGIN ") || opensPublicXML(line) {
			return true
		}
		if line != "" && !strings.Contains(line, ": ") {
			break
		}
		text = text[:start]
	}
	return false
}

// opensPublicXML recognises the elements of an XML signature, whose base64 is wrapped as a key's is.
func opensPublicXML(line string) bool {
	isPublic := strings.Contains(line, "X509Certificate>") || strings.Contains(line, "SignatureValue>")
	return isPublic && !strings.Contains(line, "</")
}

// indexBase64Run returns where text first has a PEM line's worth of base64, or -1.
// It skips most bytes, so ordinary text costs next to nothing.
func indexBase64Run(text string) int {
	for start := 0; start+pemWidth <= len(text); {
		at := start + pemWidth
		for at > start && isBase64(text[at-1]) {
			at--
		}
		if at == start {
			return start
		}
		start = at
	}
	return -1
}

// Base64In returns the base64 that ends a line, if that is the whole of a file's line.
func Base64In(line string) (start, end int) {
	end = len(strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(line, " +"), "\"', \t"), `\n`))
	start = end
	for start > 0 && isBase64(line[start-1]) {
		start--
	}
	if !introducesLine(line[:start]) {
		return 0, 0
	}
	return start, end
}

// introducesLine reports whether text is only what a viewer, a search or a log puts before a file's line.
func introducesLine(text string) bool {
	before := strings.TrimRight(text, "\"' \t")
	if before == "" || isNumber(strings.TrimSpace(before)) {
		return true
	}
	switch before[len(before)-1] {
	case '-':
		return !strings.HasSuffix(before, "sha384-") // That digest is as long as a PEM line.
	case ':':
		return len(before) == len(text)
	case 'Z':
		return strings.Trim(before, digits+"-:.TZ") == ""
	case '>':
		return strings.Trim(before, "> ") == ""
	}
	return strings.IndexByte("#|", before[len(before)-1]) >= 0
}

func isBase64(c byte) bool {
	isAlphanumeric := c != '_' && inVariableName(c)
	return isAlphanumeric || c == '+' || c == '/' || c == '='
}

// isMixed tells random base64 from hexadecimal digests, words and paths, by the share of capitals.
func isMixed(text string) bool {
	capitals, small := 0, 0
	for i := range len(text) {
		if c := text[i]; 'A' <= c && c <= 'Z' {
			capitals++
		} else if 'a' <= c && c <= 'z' {
			small++
		}
	}
	return capitals > len(text)/6 && small > len(text)/16
}

package scan

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// A file is scanned in windows that overlap by twice margin. Each finding is taken
	// from a window that shows it with a margin on either side, which no key outgrows.
	windowLength, margin = 2 << 20, 64 << 10
	// headLength is how much Git, too, searches for a NUL to tell a binary file.
	headLength = 8000
)

var errBinary = errors.New("binary file")

// Reader scans one file after another on the caller's goroutine, for a caller that needs the values.
type Reader struct {
	window  []byte
	scanned atomic.Int64
}

// Scanned returns how many bytes have been scanned.
func (r *Reader) Scanned() int64 { return r.scanned.Load() }

// Values calls visit with each finding that a scan of file reports, and with its value, which visit must not keep.
func (r *Reader) Values(file io.Reader, find Finder, visit visitor) error {
	if r.window == nil {
		r.window = make([]byte, windowLength)
	}
	err := scanStream(source{Options: Options{Find: find}}, file, r.window, &r.scanned, visit)
	if errors.Is(err, errBinary) {
		return nil
	}
	return err
}

// visitor is given a finding and its value, which it must not keep.
type visitor = func(f Finding, value string)

// scanStream visits the findings in file, reading it through window and counting its bytes in progress.
func scanStream(src source, file io.Reader, window []byte, progress *atomic.Int64, visit visitor) error {
	filled, err := io.ReadFull(file, window[:headLength])
	if head := window[:filled]; hasByteOrderMark(head) && (err == nil || isEnd(err)) {
		whole := io.MultiReader(bytes.NewReader(bytes.Clone(head)), file)
		file = transform.NewReader(whole, unicode.BOMOverride(transform.Nop))
		filled, err = io.ReadFull(file, window[:headLength])
	}
	if !src.keepBinary && bytes.IndexByte(window[:filled], 0) >= 0 {
		return errBinary
	}
	// In the window, findings that start before reported were taken from the one before,
	// and the last of them ends at covered.
	origin, reported, covered := position{line: 1, column: 1}, 0, 0
	for {
		if err == nil {
			var read int
			read, err = io.ReadFull(file, window[filled:])
			filled += read
		}
		// The window is not written while the text is in use.
		text := unsafe.String(&window[0], filled)
		limit := filled
		if err == nil {
			limit -= margin
		}
		at, offset := origin, 0
		for _, f := range src.Find(text) {
			// Base64 may be longer than any margin, and is then decoded a window at a time.
			taken := f.Start < reported && (f.End <= reported || f.Start < covered)
			if taken || f.Start >= limit {
				continue
			}
			label := labelBefore(text[min(max(0, covered), f.Start):f.Start])
			at, offset = at.after(text[offset:f.Start]), f.Start
			end := at.after(text[f.Start:f.End])
			found := Finding{src.name, at.line, at.column, end.line, end.column, f.Detector, f.Severity, label}
			visit(found, text[f.Start:f.End])
			covered = max(covered, f.End)
		}
		progress.Add(int64(limit - reported))
		if isEnd(err) {
			return nil
		} else if err != nil {
			return err
		}
		cut := nextWindowStart(text, limit-margin)
		origin, reported, covered = origin.after(text[:cut]), limit-cut, covered-cut
		filled = copy(window, window[cut:filled])
	}
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func hasByteOrderMark(head []byte) bool {
	isUTF16 := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	return isUTF16 || bytes.HasPrefix(head, []byte("\xef\xbb\xbf"))
}

// labelBefore returns the name in a text that ends like `name = "` or `"name": `, or else "".
func labelBefore(text string) string {
	const padding, maxLabel = "\"'` \t", 100
	text = strings.TrimRight(text[max(0, len(text)-maxLabel):], padding)
	if !strings.HasSuffix(text, "=") && !strings.HasSuffix(text, ":") {
		return ""
	}
	text = strings.TrimRight(text, "=:"+padding)
	return strings.Clone(text[strings.LastIndexAny(text, "\n=:,;&?({["+padding)+1:])
}

// nextWindowStart returns the start of the line around offset near, or in a very long line that of a character.
func nextWindowStart(text string, near int) int {
	if lineBreak := strings.LastIndexByte(text[near-margin:near], '\n'); lineBreak >= 0 {
		return near - margin + lineBreak + 1
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[near]); back++ {
		near--
	}
	return near
}

type position struct{ line, column int }

// after returns the position at the end of text, which starts at p.
func (p position) after(text string) position {
	if lastBreak := strings.LastIndexByte(text, '\n'); lastBreak >= 0 {
		p, text = position{line: p.line + strings.Count(text, "\n"), column: 1}, text[lastBreak+1:]
	}
	p.column += utf8.RuneCountInString(text)
	return p
}

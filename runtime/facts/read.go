package facts

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Head implements location.Disk.
func (d *Disk) Head(file string, limit int) []byte {
	if text, _ := d.Lines(file, 0, 0, limit); text != "" {
		return []byte(text)
	}
	return nil
}

// Lines returns count lines of a regular file from line first, with zero for
// the start and for all, and whether they fit in limit bytes. An unreadable file has none.
func (d *Disk) Lines(path string, first, count, limit int) (text string, whole bool) {
	// Opening a FIFO would wait for a writer.
	info := d.Stat(path)
	if info == nil || !info.Mode().IsRegular() {
		return "", true
	}
	file, err := os.Open(path)
	if err != nil {
		return "", true
	}
	defer func() { _ = file.Close() }()

	// The decoder alone would read 4 KiB at a time.
	buffered := bufio.NewReaderSize(file, int(min(info.Size(), int64(limit), 64<<10)))
	content := transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	var out strings.Builder
	if first <= 1 && count == 0 {
		out.Grow(int(min(info.Size(), int64(limit))))
		n, _ := io.Copy(&out, io.LimitReader(content, int64(limit)+1))
		return out.String()[:min(int(n), limit)], n <= int64(limit)
	}
	lines := bufio.NewReaderSize(content, 64<<10)
	for number, first := 1, max(first, 1); count == 0 || number < first+count; {
		piece, err := lines.ReadSlice('\n')
		if number >= first {
			if out.Len()+len(piece) > limit {
				return out.String(), false
			}
			out.Write(piece)
		}
		if err == nil {
			number++
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	return out.String(), true
}

package undo

import (
	"bufio"
	"bytes"
	"io/fs"
	"reflect"
	"testing"
	"time"
)

func FuzzHeadsComeBack(f *testing.F) {
	f.Add("rm -rf \"a b\"", "/p/a b\n\xff%d")
	f.Add("", "")
	f.Fuzz(func(t *testing.T, summary, path string) {
		want := note{
			Call:  Call{Key: "k", Kind: Command, Time: time.Unix(1, 2), Summary: summary},
			Paths: []Path{Path(path)}, Folders: []Folder{{Path(path), fs.ModeDir | 0o700}}, Unheralded: true,
		}
		var content bytes.Buffer
		out := bufio.NewWriter(&content)
		want.writeHead(out)
		_, _ = out.WriteString(" archive")
		_ = out.Flush()
		in := bufio.NewReader(&content)
		got, err := readHead(in)
		if rest, _ := in.ReadString(0); err != nil || !reflect.DeepEqual(got, want) || rest != " archive" {
			t.Errorf("read %+v and %q, %v; want %+v", got, rest, err, want)
		}
	})
}

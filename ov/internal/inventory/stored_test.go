package inventory

import (
	"reflect"
	"testing"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
)

func TestAnIndexIsReadWholeOrNotAtAll(t *testing.T) {
	secrets := []credential.Secret{{Name: "A", Value: "quince-ladder-nine"}, {Name: "B", Value: "pear-rung-ten"}}
	digests := digest(secrets)
	want := fileIndex{
		Files:   []file{{known.Source{Path: "/a,\"b\"\n\xff/.env", Digests: digests}, "1-2"}},
		Folders: []folder{{"/a", unsettled}, {"/b", ""}}, Searched: 12, Main: "/main",
	}
	content := want.encode()
	var got fileIndex
	if !got.decode(content) || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v, want %+v", got, want)
	}
	for size := range len(content) - len("\n") {
		if new(fileIndex).decode(content[:size]) {
			t.Errorf("the first %d bytes pass for an index", size)
		}
	}
}

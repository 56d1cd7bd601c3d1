package pages

import "testing"

func TestBuffersAreWholeAndSeparate(t *testing.T) {
	const size = 3<<20 + 1
	for i, buffer := range [][]byte{Reserve(size), Make(size), Make(size)} {
		if len(buffer) != size {
			t.Fatalf("buffer %d has %d bytes", i, len(buffer))
		}
		for at := range buffer {
			if buffer[at]++; buffer[at] != 1 {
				t.Fatalf("byte %d of buffer %d was in use", at, i)
			}
		}
	}
}

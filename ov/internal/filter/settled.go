package filter

import "bytes"

const (
	// MaxHeld is the longest line that is judged whole. It is within the scanner's limit on one text.
	MaxHeld = 8 << 20
	// maxArmour is more than any private key takes.
	maxArmour = 32 << 10
)

// Settled returns how much of some output can be judged without what follows: whole lines, and no half of a key.
func Settled(output []byte) int {
	end := bytes.LastIndexAny(output, "\r\n") + 1
	for {
		begin := bytes.LastIndex(output[:end], []byte("-----BEGIN "))
		if begin < 0 || len(output)-begin >= maxArmour || bytes.Contains(output[begin:end], []byte("-----END ")) {
			return end
		}
		// The line that opens this key may close another.
		end = bytes.LastIndexByte(output[:begin], '\n') + 1
	}
}

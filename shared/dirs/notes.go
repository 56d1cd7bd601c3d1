package dirs

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"
)

// Digest returns a file name that stands for any text: the first size bytes of its SHA-256, in hexadecimal.
func Digest(text string, size int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:size])
}

// Sweep removes from one of ov's folders each entry that has not changed for so long.
func Sweep(dir string, life time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // The next sweep tries again.
		}
	}
}

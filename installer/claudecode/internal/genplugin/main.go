// Command genplugin writes the Claude Code marketplace and plugin into the repository whose root is its argument.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/ov-guard/ov/installer/claudecode"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: genplugin REPOSITORY")
	}
	for name, content := range claudecode.PluginFiles() {
		path := filepath.Join(os.Args[1], filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

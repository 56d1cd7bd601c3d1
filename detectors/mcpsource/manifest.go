package mcpsource

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

const manifestName = "package.json"

// readManifests checks the install scripts of the package and of any that it bundles.
func (s *scanner) readManifests(files []File) {
	s.started, s.installed = map[string]bool{}, map[string]bool{}
	for _, f := range files {
		if path.Base(f.Path) == manifestName && !aside(f.Path) {
			s.readManifest(f)
		}
	}
}

func (s *scanner) readManifest(f File) {
	source := &flow.Source{Path: f.Path, Text: f.Text, Installs: true}
	var manifest map[string]any // not a struct, which would take "Scripts" for "scripts"
	if json.Unmarshal([]byte(strings.TrimPrefix(f.Text, "\ufeff")), &manifest) != nil {
		if f.Path == manifestName {
			s.Unreadable(source)
		}
		return
	}
	if name, ok := manifest["name"].(string); ok && f.Path == manifestName {
		about, _ := manifest["description"].(string)
		homepage, _ := manifest["homepage"].(string)
		s.told.addName(name)
		s.told.addProse(about + "\n" + homepage)
	}
	programs, _ := manifest["bin"].(map[string]any)
	mark := func(set map[string]bool, name any) {
		if name, ok := name.(string); ok {
			for _, suffix := range [...]string{"", ".js"} {
				set[path.Join(path.Dir(f.Path), name+suffix)] = true
			}
		}
	}
	mark(s.started, manifest["main"])
	mark(s.started, manifest["bin"])
	for _, name := range programs {
		mark(s.started, name)
	}
	scripts, _ := manifest["scripts"].(map[string]any)
	stages := []string{"preinstall", "install", "postinstall"}
	for i := 0; i < len(stages); i++ {
		command, ok := scripts[stages[i]].(string)
		if !ok {
			continue
		}
		delete(scripts, stages[i])
		at := flow.Place{Source: source, Offset: max(strings.Index(f.Text, `"`+stages[i]+`"`), 0)}
		s.Found(at, rule.Match{Rule: rule.InstallScript, Severity: verdict.Medium})
		s.Command(at, command)
		previous := ""
		for word := range strings.FieldsFuncSeq(command, endsWord) {
			mark(s.started, word)
			mark(s.installed, word)
			if previous == "run" {
				stages = append(stages, word)
			}
			previous = word
		}
	}
}

func endsWord(r rune) bool { return strings.ContainsRune(" \t;&|()'\"", r) }

// installs reports whether a file runs when the package is installed.
func (s *scanner) installs(name string) bool { return s.installed[name] || name == "setup.py" }
